"""Load data files, and frame them as X and y."""
