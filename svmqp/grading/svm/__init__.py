"""The catalogue for the C-SVM: its own answers, and the mistakes that are made on it.

Read `key.py` first, and then `number_mistakes.py`.
"""
