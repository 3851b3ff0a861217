"""A lecturer's own questions: a text and a problem, with numbers that are drawn for each student.

Read `template.py` first. `questions/` has some to copy.
"""
