"""Pure rules about URLs. Nothing here opens a connection."""

import ipaddress
import re
from collections.abc import Sequence
from urllib.parse import urljoin, urlsplit

_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_Address = ipaddress.IPv4Address | ipaddress.IPv6Address


def origin(url: str) -> tuple[str, str | None, int]:
    parts = urlsplit(url)
    return parts.scheme, parts.hostname, parts.port or (443 if parts.scheme == "https" else 80)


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
        return origin(url) == origin(urljoin(url, link))
    except ValueError:
        return False


def is_web_url(text: object) -> bool:
    """An absolute http(s) URL, with no credentials and nothing that URL parsers read differently."""
    if not isinstance(text, str) or not re.fullmatch(r"(?i:https?)://[\w.:\[\]-]+([/?#][^\s\\]*)?", text, re.ASCII):
        return False
    try:
        return bool(origin(text)[1])
    except ValueError:
        return False


def why_not_followed(endpoint: str, link: str, resolved: Sequence[str] = (), *, on_request: bool = False) -> str:
    """Why a link or redirect from the server at `endpoint` is not followed; empty where it is.

    Ask before looking up the link's host name, and again with the addresses that it `resolved` to.
    """
    if not is_web_url(link):
        return "it is not a plain http(s) URL"
    if same_origin(endpoint, link):
        return ""  # the user chose this origin
    addresses = [address for host in (urlsplit(link).hostname or "", *resolved) if (address := _address(host))]
    if not is_loopback(endpoint):
        public = all(address.is_global and not address.is_multicast for address in addresses)
        if public and urlsplit(link).scheme == "https" and not is_loopback(link):
            return ""
        return "a remote server's links are followed only to public HTTPS addresses"
    if any(address.is_link_local for address in addresses):
        return "it leads to a link-local address"
    stays = is_loopback(link) and all(address.is_loopback or address.is_unspecified for address in addresses)
    return "" if stays or on_request else "it leaves this machine; allow that with --mcp-follow-links"


def _address(host: str) -> _Address | None:
    """None for a name. An IPv6 address that wraps an IPv4 one counts as that."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return None
    if isinstance(address, ipaddress.IPv4Address):
        return address
    if address in _NAT64:
        return ipaddress.IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address
