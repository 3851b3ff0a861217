"""The entry point of `python -m svmqp.figures`."""

import sys

from svmqp.figures.command import main

if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
