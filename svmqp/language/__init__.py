"""One language that is read and printed: from text to expressions, matrices and the dual."""
