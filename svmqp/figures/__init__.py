"""`python -m svmqp.figures DIR` writes the lecture figures."""
