"""The checks of clients that need code."""
