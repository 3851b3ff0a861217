"""The entry point of `python -m svmqp.verify`."""

import os
import sys

from svmqp.verify.command import main

if __name__ == "__main__":
    if "--json" in sys.argv:
        # Compiled solvers write to descriptor 1, so the JSON gets a descriptor of its own.
        sys.stdout = os.fdopen(os.dup(1), "w")
        os.dup2(2, 1)
    try:
        status = main(sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as head, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 141
    sys.exit(status)
