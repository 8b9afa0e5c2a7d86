"""Checks of MCP Apps and of tasks."""
