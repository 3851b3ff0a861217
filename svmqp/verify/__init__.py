"""The command `python -m svmqp.verify`."""
