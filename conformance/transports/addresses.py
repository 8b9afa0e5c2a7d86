"""Pure rules about URLs. Nothing here opens a connection."""

import ipaddress
from urllib.parse import urljoin, urlsplit


def is_loopback(url: str) -> bool:
    host = (urlsplit(url).hostname or "").rstrip(".")
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def same_origin(url: str, link: str) -> bool:
    """Whether a link, which may be relative or malformed, stays with the URL's scheme, host and port."""
    try:
        return _origin(url) == _origin(urljoin(url, link))
    except ValueError:
        return False


def _origin(url: str) -> tuple[str, str | None, int]:
    parts = urlsplit(url)
    return parts.scheme, parts.hostname, parts.port or (443 if parts.scheme == "https" else 80)
