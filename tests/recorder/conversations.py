"""Builds the records that the recorder writes for a conversation, without any process."""

import itertools
import json

from mcp_conformance.wire import storage
from mcp_conformance.wire.records import End, Ended, Opened, Received, Responded, Sent

HANDSHAKE, STATELESS = "2025-11-25", "2026-07-28"
URL = "http://127.0.0.1:8000/mcp"
PREFIX = "io.modelcontextprotocol/"
SERVER = {"name": "shop", "version": "1"}
CAPABILITIES = {"tools": {"listChanged": True}, "logging": {}}
_numbers = itertools.count(1)


class Conversation:
    """One client, on stdio or with `http=True`. Those that share `records` are in one file."""

    def __init__(self, records=None, *, http=False, revision=HANDSHAKE, client="host", server="shop"):
        self.records = [] if records is None else records
        self.http, self.revision, self.server = http, revision, server
        self.client, self.capabilities = {"name": client, "version": "1"}, {}
        self.server_capabilities = CAPABILITIES
        self.url, self.next_id = URL, itertools.count(1).__next__
        self.headers = {"Accept": "application/json, text/event-stream", "Content-Type": "application/json"}
        self.headers["User-Agent"] = client
        self.connect()

    def connect(self):
        """A new process or socket."""
        self.connection, self._next_call = next(_numbers), itertools.count(1).__next__
        self.add(Opened, transport="http" if self.http else "stdio", target=self.server)

    def add(self, kind, pause=0.001, **members):
        time = (self.records[-1].time if self.records else 1e9) + pause
        self.records.append(kind(connection=self.connection, time=time, **members))

    def send(self, message, verb="POST", **headers):
        body = json.dumps({"jsonrpc": "2.0"} | message).encode() if isinstance(message, dict) else message
        over_http = {"verb": verb, "url": self.url, "headers": self.headers | headers} if self.http else {}
        self.add(Sent, call=(call := self._next_call()), body=body, **over_http)
        return call

    def answer(self, call, *messages, status=200, **headers):
        """Over HTTP, the whole response to the call."""
        lines = [json.dumps({"jsonrpc": "2.0"} | message).encode() for message in messages]
        if not self.http:
            for line in lines:
                self.add(Received, parts=(line + b"\n",))
        elif len(lines) > 1:
            self.stream(call, *(b"data: " + line for line in lines), **headers)
            self.finish(call)
        else:
            self.add(Responded, call=call, status=status, headers={"content-type": "application/json"} | headers)
            self.finish(call, b"".join(lines))

    def stream(self, call, *events, **headers):
        headers |= {"content-type": "text/event-stream", "x-accel-buffering": "no"}
        self.add(Responded, call=call, status=200, headers=headers)
        for event in events:
            self.add(Received, call=call, parts=(event + b"\n\n",))

    def finish(self, call, body=b""):
        self.add(Received, call=call, parts=(body,), last=True)
        self.add(Ended, call=call, end=End.COMPLETE)

    def ask(self, method, params, **meta):
        """Returns the call and its id."""
        headers = {}
        if self.revision == STATELESS:
            own = {"protocolVersion": STATELESS, "clientCapabilities": {}, "clientInfo": self.client}
            meta |= {PREFIX + name: value for name, value in own.items()}
            headers = {"MCP-Protocol-Version": STATELESS, "Mcp-Method": method}
            headers |= {"Mcp-Name": params["name"]} if "name" in params else {}
        message = {"id": self.next_id(), "method": method, "params": params | ({"_meta": meta} if meta else {})}
        return self.send(message, **headers), message["id"]

    def request(self, method, params, result, *notifications, **meta):
        if self.revision == STATELESS:
            result = {"resultType": "complete", "_meta": {PREFIX + "serverInfo": SERVER}} | result
            result |= {} if method == "tools/call" else {"ttlMs": 0, "cacheScope": "public"}
        call, identifier = self.ask(method, params, **meta)
        self.answer(call, *notifications, {"id": identifier, "result": result})

    def call(self, name, arguments, result, *notifications, **meta):
        self.request("tools/call", {"name": name, "arguments": arguments}, result, *notifications, **meta)

    def initialize(self, session=""):
        call, identifier = self.ask(
            "initialize", {"protocolVersion": HANDSHAKE, "capabilities": self.capabilities, "clientInfo": self.client}
        )
        result = {"protocolVersion": HANDSHAKE, "capabilities": self.server_capabilities, "serverInfo": SERVER}
        self.answer(call, {"id": identifier, "result": result}, **({"mcp-session-id": session} if session else {}))
        self.headers |= {"MCP-Protocol-Version": HANDSHAKE} | ({"Mcp-Session-Id": session} if session else {})

    def notify(self, method, **params):
        self.answer(self.send({"method": method, "params": params}), status=202)

    def handshake(self, session=""):
        self.initialize(session)
        self.notify("notifications/initialized")

    def discover(self):
        self.request(
            "server/discover", {}, {"supportedVersions": [STATELESS], "capabilities": self.server_capabilities}
        )

    def begin(self, session=""):
        return self.discover() if self.revision == STATELESS else self.handshake(session)

    def save(self, folder):
        with (folder / "traffic.jsonl").open("w") as file:
            file.writelines(itertools.chain([storage.HEADER], map(storage.to_line, self.records)))
        return folder / "traffic.jsonl"
