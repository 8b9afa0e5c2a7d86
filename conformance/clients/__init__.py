"""Judges clients: starts one against a scripted mock server, and reads what it did."""
