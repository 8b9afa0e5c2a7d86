"""Loads checks and runs them against a server. Knows nothing of pytest."""
