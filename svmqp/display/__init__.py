"""Tables, matrices and progress as text, HTML and LaTeX. This layer knows no optimization."""
