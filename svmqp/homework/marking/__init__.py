"""Marks for an answer, part by part. Start with `marks`, and then read `verdicts`."""
