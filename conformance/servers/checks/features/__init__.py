"""Checks of tools, prompts, resources and the other features of a server."""
