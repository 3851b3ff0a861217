"""The answer key of any convex QP, whatever form it was written in. Start with `key`."""
