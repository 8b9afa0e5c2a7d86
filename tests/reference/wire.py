"""Bare clients for testing the reference server, sharing nothing with the suite."""

import json
import subprocess
from contextlib import contextmanager

import httpx

from mcp_conformance.reference.protocol import CAPABILITIES, STATELESS, VERSION

INITIALIZED = {"jsonrpc": "2.0", "method": "notifications/initialized"}


def request(method, id=1, **params):
    return {"jsonrpc": "2.0", "id": id, "method": method, "params": params}


def stateless(method, id=1, *, declares=None, meta=None, **params):
    return request(method, id, _meta={VERSION: STATELESS, CAPABILITIES: declares or {}} | (meta or {}), **params)


def initialize(revision, **capabilities):
    client = {"name": "test", "version": "1"}
    return request("initialize", 0, protocolVersion=revision, capabilities=capabilities, clientInfo=client)


def run(command, *messages, **options):
    """The finished process, after it was given these lines and the end of its input."""
    lines = [message if isinstance(message, bytes) else json.dumps(message).encode() for message in messages]
    return subprocess.run(command, input=b"\n".join([*lines, b""]), capture_output=True, timeout=30, **options)


def talk(command, *messages):
    return [json.loads(line) for line in run(command, *messages).stdout.splitlines()]


def events(response):
    """The messages of an SSE response, as they arrive."""
    return (json.loads(line[6:]) for line in response.iter_lines() if line.startswith("data: ") and line[6:])


class Http:
    def __init__(self, url):
        self.url = url
        self.client = httpx.Client(verify=False, trust_env=False, timeout=30)

    @contextmanager
    def stream(self, message, headers=None, method="POST"):
        params = message.get("params", {}) if isinstance(message, dict) else {}
        usual = {}
        if VERSION in params.get("_meta", {}):
            usual = {"mcp-protocol-version": params["_meta"][VERSION], "mcp-method": message["method"]}
            usual["mcp-name"] = params.get("name", params.get("uri"))
        headers = {name: value for name, value in (usual | (headers or {})).items() if value is not None}
        with self.client.stream(method, self.url, json=message, headers=headers) as response:
            yield response

    def send(self, message, headers=None, method="POST"):
        with self.stream(message, headers, method) as response:
            response.read()
        return response

    def result(self, message, headers=None):
        return self.send(message, headers).json()["result"]

    def code(self, message, headers=None):
        response = self.send(message, headers)
        return response.status_code, response.json().get("error", {}).get("code")

    def open_session(self, revision="2025-11-25", **capabilities):
        session = self.send(initialize(revision, **capabilities)).headers["mcp-session-id"]
        self.client.headers["mcp-session-id"] = session
        assert self.send(INITIALIZED).status_code == 202


@contextmanager
def connect(serving):
    with serving as url:
        http = Http(url)
        with http.client:
            yield http
