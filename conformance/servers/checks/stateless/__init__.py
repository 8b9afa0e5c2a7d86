"""Checks that a stateless server keeps nothing from one request to the next."""
