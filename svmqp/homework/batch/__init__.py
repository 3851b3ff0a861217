"""Rosters and answers in, marks out."""
