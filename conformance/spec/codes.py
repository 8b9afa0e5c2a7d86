"""The error codes that the protocol defines, beyond those of JSON-RPC."""

HEADER_MISMATCH = -32020
MISSING_CAPABILITY = -32021
UNSUPPORTED_VERSION = -32022
URL_REQUIRED = -32042  # in 2025-11-25: the user must first visit a URL
