"""Rules that bind a server."""
