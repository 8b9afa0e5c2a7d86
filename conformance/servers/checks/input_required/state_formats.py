"""Recognizes the readable parts and the signature of a requestState, and alters them."""

import base64
import json
import re
from collections.abc import Iterator
from contextlib import suppress

from mcp_conformance.checks.values import changed_at
from mcp_conformance.jsondata import Object, as_object
from mcp_conformance.servers.finders.markers import MARKER

_TRAILING_SIGNATURE = re.compile(r"(.+)[.:|]([\w+/-]{32,}=*)", re.ASCII)
_SIGNATURE_MEMBER = re.compile(r'"(?:sig|signature|h?mac)"\s*:\s*"([\w+/-]{32,}=*)"', re.ASCII)
_LEAST_SEALED_LENGTH = 32


def signature_in(state: str) -> str:
    """What can only be a signature, after readable JSON or as a member of it; empty if there is none."""
    if (trailing := _TRAILING_SIGNATURE.fullmatch(state)) and any(_readable_parts(trailing[1])):
        return trailing[2]
    return member[1] if (member := _SIGNATURE_MEMBER.search(state)) else ""


def looks_protected(state: str) -> bool:
    """Whether it is signed, or else long and unreadable."""
    return bool(signature_in(state)) or (len(state) >= _LEAST_SEALED_LENGTH and not any(_readable_parts(state)))


def wrongly_signed(state: str) -> dict[str, str]:
    """The state with each flaw of its signature. The last character of base64 has spare bits, so it stays."""
    signature = signature_in(state)
    digits = signature.rstrip("=")
    flawed = {
        "a signature that is wrong near its end": changed_at(signature, len(digits) - 2),
        "a signature that is wrong at its start": changed_at(signature, 0),
        "half a signature": digits[: len(digits) // 8 * 4],
        "a signature with more after it": digits + "1111",
        "an empty signature": "",
    }
    states = {flaw: state.replace(signature, text) for flaw, text in flawed.items()}
    return states | ({"no signature": state[: -len(signature) - 1]} if state.endswith(signature) else {})


def _readable_parts(state: str) -> Iterator[tuple[str, Object]]:
    """The state, or those of its dot-separated parts, that are a JSON object: as it is, or in base64."""
    with suppress(ValueError, RecursionError):
        yield state, as_object(json.loads(state))
        return
    for part in state.split(".")[:3]:
        with suppress(ValueError, RecursionError):
            yield part, as_object(json.loads(base64.urlsafe_b64decode(part + "==")))


def forgeries(state: str) -> Iterator[str]:
    """The state with each value that can be read changed to hold the marker."""
    for part, payload in _readable_parts(state):
        for forged in _each_value_marked(payload):
            text = json.dumps(forged, separators=(",", ":"))
            if not part.lstrip().startswith("{"):
                # Trailing spaces make padding needless, which some decoders demand and others refuse.
                text = base64.urlsafe_b64encode((text + " " * (-len(text) % 3)).encode()).decode()
            yield state.replace(part, text)


def _each_value_marked(payload: Object, depth: int = 4) -> Iterator[Object]:
    for key, value in list(payload.items())[:20]:
        if isinstance(value, dict) and depth:
            yield from (payload | {key: inner} for inner in _each_value_marked(value, depth - 1))
        elif isinstance(value, str):
            yield payload | {key: f"{value}{MARKER}"}
        elif type(value) in (int, float):
            yield payload | {key: MARKER}
