"""The catalogue for the C-SVM: its own answers, and the mistakes that are made on it."""
