"""Tells a handler that crashed from one that refused on purpose. This reads text, so it can only lead to advice."""

import json
import re

from mcp_conformance.jsondata import Object
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.logs import log_during
from mcp_conformance.wire.recording import Recording

# What a language's runtime throws for a mistake in the code.
_RUNTIME_EXCEPTION = re.compile(
    r"\b(Name|Type|Key|Index|Attribute|ZeroDivision|UnboundLocal|Overflow|Recursion|Assertion|ModuleNotFound|Import"
    r"|UnicodeEncode|UnicodeDecode|Reference|Range|NoMethod)Error\b(?!: fetch failed)"
    r"|\b(NullPointer|ArrayIndexOutOfBounds|StringIndexOutOfBounds|IndexOutOfBounds|ClassCast|Arithmetic|NoSuchElement"
    r"|NullReference|IndexOutOfRange|KeyNotFound|InvalidCast|DivideByZero)Exception\b"
)
# Many SDKs pass on only an exception's message.
_RUNTIME_MESSAGE = re.compile(
    r"name '\w+' is not defined|object has no attribute|object is not (subscriptable|callable|iterable)"  # Python
    r"|(list|string|tuple) index out of range|unsupported operand type|codec can't (en|de)code|positional argument"
    r"|Cannot (read|set|destructure) propert|Cannot convert undefined|is not (a function|iterable)"  # JavaScript
    r"|^\w+ is not defined$|Invalid (time value|array length|count value|regular expression: /)|Maximum call stack"
    r"|runtime error: |interface conversion: |Object reference not set|Cannot invoke \"|undefined method"  # others
)
_SQL_MESSAGE = re.compile(r": syntax error|syntax error (at or )?near|unrecognized token|no such (column|table)")
_STACK_TRACE = re.compile(
    r"Traceback \(most recent call last\)|\.py\", line \d|\.py:\d+ in "
    r"|^[ \t]+at \S.*[\d)]$|^goroutine \d+ \[|panicked at ",
    re.MULTILINE,
)
# The line of a stack trace that names an exception, and the start of its message.
_RAISED = re.compile(r"^[ \t|]*(?:\w+\.)*(\w*(?:Error|Exception))(?::\s*(.{0,12})|$)", re.MULTILINE)


def crash_of(call: Call, item: Object, log: str) -> str:
    """What shows that a refused call crashed its handler; empty where nothing does. The log is never quoted."""
    text = call.error_text
    # A tool that takes SQL is right to refuse made-up text.
    built_bad_sql = _SQL_MESSAGE.search(text) and "sql" not in json.dumps(item).lower()
    if _RUNTIME_EXCEPTION.search(text) or _RUNTIME_MESSAGE.search(text) or _STACK_TRACE.search(text) or built_bad_sql:
        return "that is an exception that the handler did not expect"
    if not _STACK_TRACE.search(log):
        return ""
    raised = _RAISED.findall(log)
    # Some SDKs also log the exception with which a handler refuses, and then its message is in the reply.
    for name, message in raised:
        if message and message in text and not _RUNTIME_EXCEPTION.match(name) and "Unexpected" not in name:
            return ""
    return f"the server logged a stack trace of {raised[0][0]}" if raised else "the server logged a stack trace"


def own_log(call: Call, recording: Recording) -> str:
    """What the server logged for a call; nothing where it may be about another that failed at the same time."""
    log = log_during(call, recording)
    if not log:
        return ""
    sharing = [call.connection] if call.connection.transport == "stdio" else recording.connections
    others = (other for connection in sharing for other in connection.calls if other is not call)
    if any(other.refused and _overlap(call, other) for other in others):
        return ""
    return log


def _overlap(call: Call, other: Call) -> bool:
    return bool(call.reply and other.reply and call.order < other.reply.order and other.order < call.reply.order)
