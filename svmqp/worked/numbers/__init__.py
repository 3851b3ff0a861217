"""A small problem with its numbers put in. Read `outline` first, and then `instance`."""
