"""Checks of the base protocol: the handshake, JSON-RPC messages and stdio."""
