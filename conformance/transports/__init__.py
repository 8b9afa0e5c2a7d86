"""Bytes out, frames in, all recorded."""
