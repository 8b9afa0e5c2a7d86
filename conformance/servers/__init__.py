"""Judges servers: drives them, and schedules the checks."""
