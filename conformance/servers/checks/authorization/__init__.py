"""Checks of a server that requires credentials."""
