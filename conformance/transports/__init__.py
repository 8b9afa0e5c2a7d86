"""Bytes out, messages in, all recorded."""
