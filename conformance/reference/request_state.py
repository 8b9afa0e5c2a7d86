"""requestState: earlier answers, signed and bound to one request, so that any instance can go on with it."""

import base64
import hmac
import json
import os
import time

from mcp_conformance.jsondata import Object
from mcp_conformance.reference.calls import Call
from mcp_conformance.reference.protocol import INVALID_PARAMS, RpcError

# The default is public, so anyone can forge a state. That is acceptable for a test server only.
KEY = os.environ.get("MCP_REFERENCE_STATE_KEY", "for-a-test-server-only").encode()
LIFETIME_SECONDS = 600


def seal(call: Call) -> str:
    state = {"answers": call.answers, "expires": int(time.time()) + LIFETIME_SECONDS}
    payload = base64.urlsafe_b64encode(json.dumps(state).encode()).decode()
    return f"{payload}.{_signature(call, payload)}"


def unseal(call: Call, sealed: str) -> Object:
    payload, _, signature = sealed.rpartition(".")
    if not (signature.isascii() and hmac.compare_digest(signature, _signature(call, payload))):
        raise RpcError(INVALID_PARAMS, "requestState was altered, or belongs to another request")
    state = json.loads(base64.urlsafe_b64decode(payload))
    if state["expires"] < time.time():
        raise RpcError(INVALID_PARAMS, "requestState has expired")
    return dict(state["answers"])


def _signature(call: Call, payload: str) -> str:
    signed = [call.method, call.params.get("name"), call.params.get("uri"), call.arguments, payload]
    return hmac.new(KEY, json.dumps(signed, sort_keys=True).encode(), "sha256").hexdigest()
