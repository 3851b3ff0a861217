"""Speed, memory and accuracy beside other solvers. Run `python -m benchmarks --help`."""
