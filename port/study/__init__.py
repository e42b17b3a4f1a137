"""Compare classifiers on shared splits."""
