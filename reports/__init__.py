"""The report, and everything that is drawn from it."""
