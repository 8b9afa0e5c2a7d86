"""What a recording shows of the use of each listed tool, prompt, resource and template."""

from collections.abc import Sequence

from mcp_conformance.jsondata import Object, dig
from mcp_conformance.reports.model import Usage
from mcp_conformance.reports.text import cut
from mcp_conformance.rules.server.usage import NOT_FROM_THE_HANDLER, has_timed_out, has_valid_arguments
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.logs import log_during
from mcp_conformance.wire.profile import Profile
from mcp_conformance.wire.recording import Recording
from mcp_conformance.wire.records import End
from mcp_conformance.wire.usage import usage_of

_ERROR_LENGTH = 300
_LOGS_COMPARED = 10
_ABOUT_THE_REQUEST = (-32600, -32601, -32602)
_BEYOND_ARGUMENTS = {"requestState", "inputResponses", "task"}


def usage_rows(recording: Recording, profiles: Sequence[Profile]) -> list[Usage]:
    """One row for each thing that any of the profiles lists. Its text is not masked yet."""
    rows: dict[tuple[str, str], Usage] = {}
    for profile in profiles:
        calls = [call for connection in recording.judged_in(profile.revision) for call in connection.calls]
        for used in usage_of(profile, sorted(calls, key=lambda call: call.order)):
            row = rows.setdefault((used.kind, used.name), Usage(used.kind, used.name))
            reached = [call for call in used.calls if dig(call.error, "code") not in NOT_FROM_THE_HANDLER]
            _count(row, reached, used.item, recording)
    return list(rows.values())


def _count(row: Usage, calls: list[Call], item: Object, recording: Recording) -> None:
    succeeded = [call for call in calls if call.succeeded]
    row.calls, row.succeeded = row.calls + len(calls), row.succeeded + len(succeeded)
    for call in filter(_failed, calls):
        if _has_invalid_input(call, item) or (succeeded and _is_due_to_client(call, succeeded[0])):
            row.rejected += 1
            continue
        row.errors += 1
        row.error = row.error or _error_of(call)
        if row.errors <= _LOGS_COMPARED and _error_of(call) == row.error:
            # The shortest has the least of other calls that overlapped it.
            row.stderr = min(filter(None, [row.stderr, log_during(call, recording)]), key=len, default=None)


def _is_due_to_client(call: Call, succeeded: Call) -> bool:
    """Whether it differs from a call that worked in what the client answered or declared, which checks vary."""
    was_asked = "inputResponses" in call.params or any(message.is_request for message in call.received)
    declared, usual = (
        each.meta("clientCapabilities") or each.connection.client_capabilities for each in (call, succeeded)
    )
    return bool(call.reply) and (was_asked or declared != usual)


def _failed(call: Call) -> bool:
    if call.disregarded or call.succeeded or call.asks:
        return False
    if call.cancellation or call.end is End.ABANDONED:
        return has_timed_out(call)
    return bool(call.reply) or call.end is not None


def _has_invalid_input(call: Call, item: Object) -> bool:
    if dig(call.error, "code") in _ABOUT_THE_REQUEST and call.params.keys() & _BEYOND_ARGUMENTS:
        return True
    return not has_valid_arguments(call, item)


def _error_of(call: Call) -> str:
    text = call.error_text or ("a result with isError" if call.result is not None else call.outcome)
    return cut(text, _ERROR_LENGTH)
