"""What a refusal shows by itself, before any experiment."""

import re
from typing import NamedTuple

from mcp_conformance.jsondata import brief
from mcp_conformance.servers.driver.attempt import current_attempt
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.records import End

# These say what is wrong with a request, and checks provoke them all the time.
_REQUEST_ERROR_CODES = (-32700, -32601, -32602, -32002, -32020, -32021, -32022, -32042)
_REQUEST_ERROR_STATUSES = (400, 401, 404, 405, 406, 413, 415)
# These are about a request's own metadata. One that comes and goes shows a leak between requests, not a limit.
_METADATA_CODES = (-32021, -32022)
_TEXT_BYTES = 500
_VARYING = re.compile(r"[\w.-]*\d[\w.-]*")  # counts, times and ids


class RefusalKind(NamedTuple):
    """A refusal without its words. A result with isError has no code."""

    status: int
    code: str


Wording = tuple[RefusalKind | None, str]


def kind_of(call: Call) -> RefusalKind | None:
    """None unless the call was refused, or its connection broken, in a way that a limit could explain."""
    broke = call.http and not call.status and call.end is End.DIED
    if not (call.refused or broke) or call.error_code in _METADATA_CODES:
        return None
    return RefusalKind(call.status, brief(call.error_code, 20) if call.error is not None else "")


def wording_of(call: Call) -> Wording:
    """Its kind, and its text without the parts that differ from one request to the next."""
    text = call.http.body[:_TEXT_BYTES].decode(errors="replace") if call.http and not call.reply else call.error_text
    if name := call.params.get("name"):
        text = text.replace(str(name), "")
    return kind_of(call), _VARYING.sub("", text)


def blames_request(call: Call) -> bool:
    return call.error_code in _REQUEST_ERROR_CODES or call.status in _REQUEST_ERROR_STATUSES


def is_prerequisite(call: Call) -> bool:
    """Whether it reads a list or tries what is listed. Many checks build on that, and none of them runs it again."""
    is_optional = call.error_code == -32601  # as the list of templates is
    is_shared = call.origin == "trial" or not (call.origin or current_attempt.get())
    return is_shared and call.valid and call.is_request and not is_optional
