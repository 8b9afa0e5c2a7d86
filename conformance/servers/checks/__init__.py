"""The checks of servers that need Python."""
