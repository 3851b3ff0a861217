"""The entry point of `python -m svmqp.homework`."""

import sys

from svmqp.process import run_command

if __name__ == "__main__":
    sys.exit(run_command("svmqp.homework.command", sys.argv[1:]))
