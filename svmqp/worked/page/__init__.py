"""A page of steps, and its formats. Read `items` first."""
