"""Checks over recorded traffic and listings."""
