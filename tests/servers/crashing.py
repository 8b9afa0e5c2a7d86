"""The reference server over HTTP, which exits on one kind of input: crashing.py PORT unknown-method|not-json."""

import os
import sys

from mcp_conformance.reference import features
from mcp_conformance.reference.__main__ import serve_http
from mcp_conformance.reference.protocol import UNREADABLE
from mcp_conformance.reference.server import Server

port, cause = sys.argv[1:]


class Crashing(Server):
    def receive(self, call):
        if {"unknown-method": call.method == "no/such-method", "not-json": call.message is UNREADABLE}[cause]:
            os._exit(1)
        super().receive(call)


serve_http(features.install(Crashing()), int(port), None)
