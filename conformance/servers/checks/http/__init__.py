"""Checks of the HTTP transports."""
