"""Secrets that nobody gave us: the session ids and cookies that a server hands out, and those in a quoted log."""

import re
from collections.abc import Iterator, Mapping
from threading import Lock

from mcp_conformance.reports.logs import QUOTED_LOG
from mcp_conformance.run.results import Clean
from mcp_conformance.targets.secrets import Mask
from mcp_conformance.targets.sensitive import in_log, in_urls
from mcp_conformance.wire.oauth import OAuthRequest, query_of
from mcp_conformance.wire.recording import Recording
from mcp_conformance.wire.records import Received, Record, Responded, Sent

# Several Set-Cookie headers are joined by commas. Attributes, such as Path, follow a semicolon.
_COOKIE_VALUE = re.compile(r'(?:^|,)\s*[^\s=;,]+=\s*"?([^\s";,]+)')
_CREDENTIAL_HEADER = re.compile("auth|dpop|key|token|secret|password|credential")
_OAUTH_SECRET = re.compile(r"code|code_verifier|client_secret|\w*(_token|assertion)")
_OAUTH_MEMBER = re.compile(rb'"(?:\w+_token|client_secret)": ?"([^"\\]+)"')
_SSE_ENDPOINT = re.compile(rb"(?m)^data: ?((?:/|https?://|\?)\S*)")


def also_hiding_learned(clean: Clean, recording: Recording) -> Clean:
    """Each use first reads what the recording has gained, so no text can hold a value that is still unknown."""
    mask: Mask | None = None
    read, lock = 0, Lock()  # the engine and pytest run on different threads

    def hide(text: str) -> str:
        nonlocal mask, read
        with lock:
            records = recording.records[read:]
            read += len(records)
            values = [value for record in records for value in _secrets_in(record)]
            if values := values + [value for log in QUOTED_LOG.findall(text) for value in in_log(log)]:
                mask = mask or Mask()
                mask.add(*values)
        return mask(clean(text)) if mask else clean(text)

    return hide


def _credentials(header: str, value: str) -> list[str]:
    if header == "cookie":
        return _COOKIE_VALUE.findall(value.replace(";", ","))
    return value.split()[-1:] if _CREDENTIAL_HEADER.search(header) and not header.startswith("mcp-") else []


def _oauth_secrets(parameters: Mapping[str, str]) -> list[str]:
    return [value for name, value in parameters.items() if _OAUTH_SECRET.fullmatch(name)]


def _secrets_in(record: Record) -> Iterator[str]:
    if isinstance(record, Responded):
        yield from filter(None, [record.headers.get("mcp-session-id")])
        yield from _COOKIE_VALUE.findall(record.headers.get("set-cookie", ""))
        yield from _oauth_secrets(query_of(record.headers.get("location", "")))
    elif isinstance(record, Sent):  # the credentials of a client under test
        yield from (secret for name, value in record.headers.items() for secret in _credentials(name.lower(), value))
        yield from _oauth_secrets(query_of(record.url))
        if record.url.partition("?")[0].endswith("/token"):
            request = OAuthRequest(record.verb, record.url, record.headers, record.body)
            yield from (request.credentials[1], *_oauth_secrets(request.parameters))
    elif isinstance(record, Received) and record.call is not None and record.parts:
        yield from (value.decode(errors="replace") for value in _OAUTH_MEMBER.findall(record.parts[0][:2048]))
        # HTTP+SSE names the session in the address that its first event gives.
        for link in _SSE_ENDPOINT.findall(record.parts[0][:2048]):
            yield from in_urls("http://host/" + link.decode(errors="replace").rpartition("://")[2])
