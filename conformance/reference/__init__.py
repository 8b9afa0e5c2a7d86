"""A small server that passes every check."""
