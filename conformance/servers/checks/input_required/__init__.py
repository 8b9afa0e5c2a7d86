"""Checks of flows: requests that are answered with `input_required`, and their retries."""
