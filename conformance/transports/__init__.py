"""Carries bytes to and from the other party, and adds a record of each to the recording."""
