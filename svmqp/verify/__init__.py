"""The command `python -m svmqp.verify`. Read `command.py` first, and then `file_job.py`."""
