"""Which error codes and messages a party may use."""

import re

from mcp_conformance.jsondata import brief, type_of
from mcp_conformance.rules.common.shapes import in_revision
from mcp_conformance.rules.rule import Findings, rule
from mcp_conformance.rules.traffic import Traffic, cached
from mcp_conformance.spec.codes import HEADER_MISMATCH, MISSING_CAPABILITY, UNSUPPORTED_VERSION, URL_REQUIRED
from mcp_conformance.wire.conversation import Message

_DEFINED = (HEADER_MISMATCH, MISSING_CAPABILITY, UNSUPPORTED_VERSION)
_STANDARD = (-32700, -32600, -32601, -32602, -32603)
_RETIRED = (-32002, URL_REQUIRED)
# Python's, that of JavaScript, Java and .NET, and Go's.
_STACK_TRACE = re.compile(r"Traceback \(most recent call last\)|(\n[ \t]+at [^\n]+){2}|goroutine \d+ \[")


@cached
def coded_errors(traffic: Traffic) -> list[Message]:
    return [each for each in in_revision(traffic.errors) if type_of(each.data["error"].get("code")) == "integer"]


@rule("errors/reserved-range", over=coded_errors, single_message=True)
def reserved_range(error: Message, traffic: Traffic) -> Findings:
    """No undefined code is in MCP's range."""
    if -32099 <= (code := error.data["error"]["code"]) <= -32020 and code not in _DEFINED + _RETIRED:
        yield f"the specification defines no error {code}"


@rule("errors/retired-codes", over=coded_errors, single_message=True)
def retired_codes(error: Message, traffic: Traffic) -> Findings:
    """No retired code is sent."""
    if (code := error.data["error"]["code"]) in _RETIRED:
        yield f"error {code} is retired"


@rule("errors/legacy-range", over=coded_errors, single_message=True)
def legacy_range(error: Message, traffic: Traffic) -> Findings:
    """No code is in the legacy range."""
    if -32019 <= (code := error.data["error"]["code"]) <= -32000 and code not in _RETIRED:
        yield f"error {code} is in the legacy range"


@rule(
    "errors/application-range",
    over=coded_errors,
    single_message=True,
    client_checks="client.messages.error-range",
    client_absent="the client sent no error",
)
def application_range(error: Message, traffic: Traffic) -> Findings:
    """No application's code is in JSON-RPC's range."""
    if -32768 <= (code := error.data["error"]["code"]) <= -32100 and code not in _STANDARD:
        yield f"error {code} is in the range that JSON-RPC reserves"


@rule(
    "errors/concise-message",
    over=lambda traffic: traffic.errors,
    single_message=True,
    client_checks="client.messages.error-message",
    client_absent="the client sent no error",
)
def concise_message(error: Message, traffic: Traffic) -> Findings:
    """No error message is a stack trace."""
    if isinstance(text := error.data["error"].get("message"), str) and _STACK_TRACE.search(text):
        yield f"its message holds a stack trace: {brief(text, 60)}"
