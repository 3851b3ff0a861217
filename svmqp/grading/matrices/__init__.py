"""Somebody's matrices beside the right ones, in any order and at any scale."""
