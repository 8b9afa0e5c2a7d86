"""Checks that clients, and calls that overlap, do not affect each other."""
