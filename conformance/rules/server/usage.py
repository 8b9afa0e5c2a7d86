"""Whether each tool, prompt, resource and template that was tried ever worked, and in both eras."""

import json
from collections.abc import Callable
from functools import partial

from mcp_conformance.checks.exceptions import NotApplicableError
from mcp_conformance.jsondata import Object, as_object, brief, dig
from mcp_conformance.rules.rule import Findings, Judge, Violation, rule
from mcp_conformance.rules.server.client_features import FORM, URL, input_requests, needed_capability
from mcp_conformance.rules.server.crashes import crash_of, own_log
from mcp_conformance.rules.server.listings import all_readings, may_have_changed
from mcp_conformance.rules.traffic import Traffic, cached
from mcp_conformance.schemas.validity import violations
from mcp_conformance.spec.codes import HEADER_MISMATCH, MISSING_CAPABILITY, UNSUPPORTED_VERSION, URL_REQUIRED
from mcp_conformance.spec.fixtures import fixtures
from mcp_conformance.spec.revisions import is_stateless
from mcp_conformance.wire.conversation import Call, Connection
from mcp_conformance.wire.listings import LISTS, Listing, required_arguments
from mcp_conformance.wire.records import End
from mcp_conformance.wire.usage import ItemUsage, usage_of

# These say that a request lacks a header, a capability, a version or a visit to a URL. Other checks judge them.
NOT_FROM_THE_HANDLER = (HEADER_MISMATCH, MISSING_CAPABILITY, UNSUPPORTED_VERSION, URL_REQUIRED)
_SINCE: dict[tuple[str, ...], str] = {FORM: "2025-06-18", URL: "2025-11-25", ("sampling", "tools"): "2025-11-25"}
_ERROR_LENGTH = 200
_LOGS_READ = 3  # of an item's first failures, and of its last


@cached
def usages(traffic: Traffic) -> list[ItemUsage]:
    return [*usage_of(traffic.profile, traffic.calls), *_resources_listed_later(traffic)]


def _resources_listed_later(traffic: Traffic) -> list[ItemUsage]:
    """Such a resource may come and go, so a failed read counts only if nothing has changed since it was listed."""
    known = {str(item.get("uri")) for item in traffic.profile.items("resources/list")}
    later = {str(each.item.get("uri")): each for each in reversed(traffic.listed("resources/list"))}
    found = {uri: ItemUsage("resources/list", uri, each.item) for uri, each in later.items() if uri not in known}
    for read in traffic.calls_of("resources/read"):
        if usage := found.get(str(read.params.get("uri"))):
            page = later[usage.name].page
            follows_page = read.connection is page.connection and page.order < read.order
            if read.succeeded or (follows_page and not may_have_changed(page, read, traffic)):
                usage.calls.append(read)
    return list(found.values())


def reached_handler(call: Call, item: Object) -> bool:
    """Whether it was answered, and nothing but the handler of the listed item can explain how."""
    lacks_task = dig(item, "execution", "taskSupport") == "required" and "task" not in call.params
    elsewhere = lacks_task or call.status in (401, 403) or call.error_code in NOT_FROM_THE_HANDLER
    return bool(call.reply) and call.valid and not (elsewhere or call.cancellation or call.disregarded)


def has_valid_arguments(call: Call, item: Object) -> bool:
    arguments = as_object(call.params.get("arguments"))
    if call.method == "tools/call":
        return not violations(item.get("inputSchema", {}), arguments, call.connection.revision)
    return required_arguments(item) <= arguments.keys()


def has_timed_out(call: Call) -> bool:
    """No clause limits the time of a tool, so its call is abandoned. Unlike a cancellation, that has a reason."""
    return call.end is End.TIMEOUT or (call.end is End.ABANDONED and bool(call.end_detail))


def error_of(call: Call) -> str:
    """How a call failed, in the server's own words first."""
    form = "a result with isError" if call.result is not None else call.outcome.removesuffix(" with HTTP 200")
    return f"{brief(call.error_text, _ERROR_LENGTH)} ({form})" if call.error_text else form


def failures(usage: ItemUsage, traffic: Traffic) -> list[Call]:
    """Its refusals of valid requests, if it never succeeded and is still listed."""
    calls = usage.calls
    if usage.kind == "prompt" and not required_arguments(usage.item):  # hosts offer such a prompt without any argument
        calls = [call for call in calls if not call.params.get("arguments")] or calls
    is_meant_to_fail = traffic.profile.carries_fixtures and usage.name in fixtures("may-fail")
    if is_meant_to_fail or any(call.succeeded for call in calls):
        return []
    refused = [call for call in calls if call.refused and reached_handler(call, usage.item)]
    refused = [call for call in refused if has_valid_arguments(call, usage.item)]
    if refused and _is_still_listed(usage, refused[0], traffic) and not _lacks_input(usage, refused[0], traffic):
        return refused
    return []


def success_in_other_era(usage: ItemUsage, failed: list[Call], traffic: Traffic) -> Call | None:
    """A call that worked there with arguments that fail here."""
    if not failed:
        return None
    arguments = set(map(_arguments, failed))
    others = other_era(traffic).get((usage.kind, usage.name), [])
    return next((call for call in others if call.succeeded and _arguments(call) in arguments), None)


@cached
def other_era(traffic: Traffic) -> dict[tuple[str, str], list[Call]]:
    """The calls that each item got there, by its kind and name."""
    found: dict[tuple[str, str], list[Call]] = {}
    for revision in traffic.recording.revisions:
        if is_stateless(revision) != is_stateless(traffic.revision):
            for usage in usages(Traffic(traffic.recording, revision)):
                if usage.calls:
                    found.setdefault((usage.kind, usage.name), []).extend(usage.calls)
    return found


def _arguments(call: Call) -> str:
    return json.dumps([call.params.get("uri"), call.params.get("arguments") or {}], sort_keys=True)


def _lacks_input(usage: ItemUsage, call: Call, traffic: Traffic) -> bool:
    """Whether its stateless calls ask for a kind of input that this session's client cannot give."""
    session = call.connection
    if session.stateless:
        return False
    stateless = other_era(traffic).get((usage.kind, usage.name), [])
    needed = {needed_capability(request) for other in stateless for request in input_requests(other).values()} - {()}
    return any(path[0] not in session.client_capabilities or session.revision < _SINCE.get(path, "") for path in needed)


def _is_still_listed(usage: ItemUsage, call: Call, traffic: Traffic) -> bool:
    """A list may change at any time, so this goes by its last reading on that connection."""
    last = _last_readings(traffic).get((call.connection, usage.list_method))
    read = last.pages[0].order if last else 0
    changes = traffic.notifications(f"notifications/{LISTS[usage.list_method].capability}/list_changed")
    if any(change.connection is call.connection and read < change.order < call.order for change in changes):
        return False
    return not last or usage.name in last.names


@cached
def _last_readings(traffic: Traffic) -> dict[tuple[Connection, str], Listing]:
    """The complete ones, by connection and method."""
    return {(each.pages[0].connection, each.method): each for each in all_readings(traffic) if each.complete}


def _tried(list_method: str, traffic: Traffic) -> list[ItemUsage]:
    listed = [usage for usage in usages(traffic) if usage.list_method == list_method]
    if not listed:
        raise NotApplicableError(f"the server lists no {LISTS[list_method].noun}")
    return [usage for usage in listed if usage.calls]


def _usable_rule(identifier: str, list_method: str, *implied_by: str) -> Callable[[Judge[ItemUsage]], Judge[ItemUsage]]:
    title = f"Each {LISTS[list_method].noun} that is tried succeeds at least once"
    takes_arguments = list_method != "resources/list"  # and those of a real host may simply be wrong
    return rule(identifier, title, over=partial(_tried, list_method), implied_by=implied_by, live_only=takes_arguments)


@_usable_rule("tools/listed-usable", "tools/list")
@_usable_rule("prompts/listed-usable", "prompts/list", "prompts/get")
@_usable_rule("resources/listed-readable", "resources/list", "resources/read")
@_usable_rule("resources/templates-readable", "resources/templates/list", "resources/read")
def succeeds_once(usage: ItemUsage, traffic: Traffic) -> Findings:
    failed = failures(usage, traffic)
    if not failed or success_in_other_era(usage, failed, traffic):  # the checks of migration report that
        return
    compared = failed[:_LOGS_READ] + failed[-_LOGS_READ:]
    crashes = ((call, crash_of(call, usage.item, own_log(call, traffic.recording))) for call in compared)
    call, crash = next((found for found in crashes if found[1]), (failed[0], ""))
    text = f"{error_of(call)}; it never succeeded" + (f", and {crash}" if crash else "")
    yield Violation(text, call, f"template {usage.name}" if usage.kind == "template" else "")


@rule("tools/calls-finish", over=partial(_tried, "tools/list"))
def calls_finish(usage: ItemUsage, traffic: Traffic) -> Findings:
    """Each tool answers."""
    # A tool that reports progress is at work. errors/requests-answered reports the calls that have to end.
    call = next((call for call in usage.calls if call.end is End.ABANDONED and has_timed_out(call)), None)
    if call and not any(sent.method == "notifications/progress" for each in usage.calls for sent in each.received):
        text = f"it got no response: {call.end_detail}, so it was cancelled and not called again"
        if asked := [message.method for message in call.received if message.is_request]:
            text += f". It had sent {asked[-1]}; the answer may not reach the handler, as on a server without sessions"
        yield Violation(text, call)
