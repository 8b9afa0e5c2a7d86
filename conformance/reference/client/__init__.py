"""A small client that passes every check. It uses only the standard library, so that it starts quickly."""
