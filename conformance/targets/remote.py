"""Checks URLs and headers. No message repeats a value, since nothing is masked yet."""

import re
from base64 import b64encode
from urllib.parse import unquote_to_bytes, urlsplit

from mcp_conformance.errors import InputError
from mcp_conformance.targets.sensitive import in_urls
from mcp_conformance.targets.target import Target

_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_HEADER_VALUE = re.compile(r"[\t -~]*")


def url_target(text: str) -> Target:
    """The server at a URL, whose credentials become a header."""
    text = text.strip()
    try:
        parts = urlsplit(text)
        port = parts.port
    except ValueError:
        raise InputError("the URL's host or port is not valid; percent-encode any / ? # in a password") from None
    if parts.scheme not in ("http", "https"):
        raise InputError("the URL must start with http:// or https://")
    if not parts.hostname or " " in text or not text.isprintable():
        raise InputError("the URL needs a host, and cannot hold spaces or control characters")
    credentials, _, address = parts.netloc.rpartition("@")
    headers = {}
    if credentials:
        pair = credentials if ":" in credentials else f"{credentials}:"
        headers["Authorization"] = f"Basic {b64encode(unquote_to_bytes(pair)).decode()}"
    return Target(
        name=parts.hostname + (f":{port}" if port else "") + parts.path.rstrip("/"),
        url=parts._replace(netloc=address, fragment="").geturl(),
        headers=headers,
        secrets=frozenset(in_urls(text)),
    )


def origin(url: str) -> tuple[str, str | None, int]:
    parts = urlsplit(url)
    return parts.scheme, parts.hostname, parts.port or (443 if parts.scheme == "https" else 80)


def with_headers(headers: dict[str, str], added: dict[str, str]) -> dict[str, str]:
    """Both sets of headers, checked. An added one replaces its namesake, whatever the letter case."""
    merged = {name.lower(): (name, value.strip()) for name, value in [*headers.items(), *added.items()]}
    for name, value in merged.values():
        if not _HEADER_NAME.fullmatch(name):
            raise InputError("a header's name is not valid; use letters, digits and hyphens")
        if not _HEADER_VALUE.fullmatch(value):
            raise InputError(
                f"the value of the header {name} holds a line break or another character beyond ASCII text"
            )
    return dict(merged.values())
