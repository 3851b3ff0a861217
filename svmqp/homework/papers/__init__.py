"""What `make` writes: each sheet as a web page, a notebook and LaTeX; the key; a Moodle bank.

Read `sheet.py` first. All the papers get their words from it, and typeset them with `markup.py`.
"""
