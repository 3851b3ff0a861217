"""Keeps pytest's search for doctests away from the widget where anywidget is not installed."""

from importlib.util import find_spec

collect_ignore = [] if find_spec("anywidget") else ["widget.py"]
