"""Checks with generated input."""
