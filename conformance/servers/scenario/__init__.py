"""Loads and runs the YAML scenarios for servers."""
