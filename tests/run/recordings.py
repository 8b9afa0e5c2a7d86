"""Made-up recordings of a stdio server."""

import json

from mcp_conformance.servers.driver.requests import default_meta
from mcp_conformance.wire.profile import profile_of
from mcp_conformance.wire.recording import Recording
from mcp_conformance.wire.records import Logged, Received, Sent

REVISION = "2026-07-28"


class Conversation:
    def __init__(self, **lists):
        """Each keyword is a capability, with the result of its list."""
        self.recording = Recording()
        self.connection = self.recording.open("stdio", REVISION)
        self.call("server/discover", result={"capabilities": {name: {} for name in lists}})
        for name, items in lists.items():
            self.call(f"{name}/list", result={name: items})

    @property
    def profiles(self):
        return [profile_of(self.recording, REVISION)]

    def call(self, method, params=None, *, stderr="", **reply):
        number, where = self.recording.next_number(), {"connection": self.connection.number}
        envelope = {"jsonrpc": "2.0", "id": number}
        request = envelope | {"method": method, "params": {"_meta": default_meta(REVISION)} | (params or {})}
        self.recording.add(Sent(call=number, body=json.dumps(request).encode(), **where))
        if stderr:
            self.recording.add(Logged(body=stderr.encode(), **where))
        self.recording.add(Received(parts=(json.dumps(envelope | reply).encode() + b"\n",), **where))
        return self.connection.calls[-1]


def text(words, **members):
    return {"content": [{"type": "text", "text": words}], **members}
