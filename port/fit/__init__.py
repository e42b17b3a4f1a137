"""The ported workflow on a user's data."""
