"""Sheets, the key and the Moodle bank."""
