"""Answers to any QP, and to the named problems through their primals."""
