"""Checks that need time, and run only with --mcp-soak."""
