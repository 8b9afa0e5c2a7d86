"""Speaks both eras of the protocol over any transport."""
