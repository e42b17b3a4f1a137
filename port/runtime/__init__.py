"""The helpers that translated code calls where NumPy has no equivalent."""
