"""Marks for an answer, part by part."""
