"""Results that break no rule of the protocol, yet mislead a model or do not reach it."""

import json
import re
from collections import defaultdict

from mcp_conformance.jsondata import Object, as_object, brief, dig, objects
from mcp_conformance.rules.rule import Findings, Violation, rule
from mcp_conformance.rules.server.tools import json_in, successes
from mcp_conformance.rules.traffic import Traffic, cached
from mcp_conformance.wire.conversation import Call

# How the first line of a failure starts: "Error: ...", "Database error: ...", "# Search Failed", "Failed to ...".
_FAILURE = re.compile(
    r"[^\w\"\[{]{0,5}((?!no )(\w+ ){0,3}(?<!no )\w*(error|exception)( \(?\d{3}\)?)? ?:"
    r"|error( \w+ing\b|$)|(an )?(unexpected )?error occurred"
    r"|(failed|unable) to |(\w+ ){0,2}failed( ?[:-]|$)|traceback \(most"
    r"|(missing( required)?|invalid|unknown) (param(eter)?|arg(ument)?|tool)s? ?:)",
    re.IGNORECASE,
)
_ERROR_MEMBERS = {"message", "code", "status", "type", "reason", "details", "detail", "hint", "suggestion"}
_RESULT_MEMBERS = {"content", "isError", "is_error", "structuredContent", "structured_content", "_meta", "meta"}
_ESCAPES = re.compile(r"(?<!\\)\\u([0-9a-fA-F]{4})")
# Claude Code passes on 25,000 tokens of a result, unless the tool's `_meta` raises that limit.
_MAX_CHARACTERS = 4 * 25_000
_OWN_LIMIT = "anthropic/maxResultSizeChars"


@cached
def _successes_by_tool(traffic: Traffic) -> list[list[Call]]:
    by_tool = defaultdict(list)
    listed = {str(tool.item.get("name")) for tool in traffic.listed("tools/list")}
    for call in successes(traffic):
        if not listed or str(call.params.get("name")) in listed:  # tools/unknown-tool judges the others
            by_tool[call.label].append(call)
    return list(by_tool.values())


@rule("tools/error-as-success", checks="tools.failure-flagged", over=_successes_by_tool)
def error_as_success(calls: list[Call], traffic: Traffic) -> Findings:
    """A result that reports a failure has isError."""
    if call := next(filter(reported_failure, calls), None):
        yield Violation(f"{brief(reported_failure(call), 120)} reads as a failure, but the result lacks isError", call)


def reported_failure(call: Call) -> str:
    """The words with which a result says that the call failed; empty where it does not."""
    content = objects(dig(call.result, "content"))[:1]
    for document in map(as_object, [dig(call.result, "structuredContent"), *json_in(content)]):
        if _is_failure(document):
            texts = [dig(document, "error", "message"), *map(document.get, ("error", "message", "detail", "reason"))]
            return next((text for text in texts if text and isinstance(text, str)), json.dumps(document))
    first, *others = str(dig(content, 0, "text") or "").strip().split("\n")
    is_log = any(_FAILURE.match(line) for line in others[:1])
    given = json.dumps(call.params.get("arguments"), ensure_ascii=False).casefold()
    is_echo = f'"{first[:20].partition(":")[0].casefold()}' in given
    return first if _FAILURE.match(first[:200]) and not is_log and not is_echo else ""


def _is_failure(document: Object) -> bool:
    """A record of something else that failed, such as a job, has more members."""
    flagged = document.get("success") is False or document.get("ok") is False or document.get("isError") is True
    if all(key in _ERROR_MEMBERS or key.startswith("error") for key in document):
        flagged |= bool(document.get("error")) or document.get("status") == "error"
    return flagged and bool(document.get("error") or document.get("message"))


@rule("tools/result-size", over=_successes_by_tool)
def result_size(calls: list[Call], traffic: Traffic) -> Findings:
    """A result is small enough for hosts to pass on."""
    call = max(calls, key=_characters)
    own_limit = dig(traffic.tool_of(call), "_meta", _OWN_LIMIT)
    if (size := _characters(call)) > max(_MAX_CHARACTERS, own_limit if isinstance(own_limit, int) else 0):
        yield Violation(f"its text has {size:,} characters; Claude Code passes on 25,000 tokens, about 100,000", call)


def _characters(call: Call) -> int:
    texts = [block.get("text") or dig(block, "resource", "text") for block in objects(dig(call.result, "content"))]
    return sum(len(text) for text in texts if isinstance(text, str))


@rule("tools/escaped-text", checks="tools.readable-text", over=_successes_by_tool)
def escaped_text(calls: list[Call], traffic: Traffic) -> Findings:
    """JSON in a result's text has its letters unescaped."""
    for call in calls:
        for block in objects(dig(call.result, "content")):
            letters = (chr(int(code, 16)) for code in _ESCAPES.findall(str(block.get("text"))))
            letter = next((each for each in letters if each.isalpha() and not each.isascii()), None)
            if letter and any(isinstance(document, dict | list) for document in json_in([block])):
                yield Violation(f"the JSON in its text has \\u{ord(letter):04x} for {letter}", call)
                return


@rule("tools/wrapped-result", over=_successes_by_tool)
def wrapped_result(calls: list[Call], traffic: Traffic) -> Findings:
    """A result's text is not another result."""
    for call in calls:
        for document in map(as_object, json_in(dig(call.result, "content"))):
            if document.keys() <= _RESULT_MEMBERS and dig(document, "content", 0, "type") == "text":
                yield Violation(f"its text is a whole serialized result: {brief(document, 120)}", call)
                return
