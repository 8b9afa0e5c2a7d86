"""Tries the server's tools, prompts and resources once each, to learn which of them checks can build on."""

import itertools
import re
from contextlib import suppress
from dataclasses import dataclass, replace

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import Json, Object, dig, objects, overlay
from mcp_conformance.schemas.examples import Unsatisfiable, example
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.listings import read_list
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.finders import cached
from mcp_conformance.servers.finders.selection import even_sample, if_any
from mcp_conformance.spec.fixtures import fixtures
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.listings import LISTS
from mcp_conformance.wire.records import End

MAX_TOOLS = 100  # --mcp-examples lifts both limits
MAX_OTHERS = 200
_MAX_RESOURCE_BYTES = 5_000_000
_MAX_BYTES = 40_000_000  # of all the replies for one list
_MAX_UNANSWERED = 10  # each costs a timeout or a restart
_MALFORMED = (-32600, -32602)
_EXPRESSION = re.compile(r"\{([+#./;?&]?)[^{}]*\}")
_tokens = itertools.count()


@dataclass(eq=False)
class Trial:
    """A request for a tool, prompt or resource, and what came of it."""

    item: Object  # as listed
    request: Request
    rounds: list[Call]

    def __post_init__(self) -> None:
        self.method, self.params, self.answers = self.request.method, self.request.params, self.request.answers
        self.name: str = self.params.get("name", self.params.get("uri"))
        self.label = f"{self.method} {self.name}"

    @property
    def first(self) -> Call:
        return self.rounds[0]

    @property
    def last(self) -> Call:
        return self.rounds[-1]

    @property
    def may_write(self) -> bool:
        return self.first.note.may_write

    @property
    def succeeded(self) -> bool:
        return self.last.succeeded and not self.last.cancellation

    @property
    def data(self) -> Object:
        """As scenarios see it."""
        request = {"method": self.method, "params": self.params, "answers": self.answers}
        return request | {"label": self.label, "name": self.name, "listed": self.item}

    def step(self, **keys: Json) -> Object:
        """The step that sends its request. `keys` are further keys of the step, or replace these."""
        return {"label": self.label, "send": self.method, "params": self.params, **keys}

    def with_arguments(self, arguments: Json, **keys: Json) -> Object:
        """The same step with other arguments, or with OMIT for none."""
        return self.step(params=overlay(self.params, {"arguments": arguments}), **keys)


def is_fixture(context: ServerContext, trial: Trial) -> bool:
    return trial.name in context.call_policy.fixtures


def listed(context: ServerContext, method: str) -> list[Object]:
    """The usable items of a list, of which there is at least one."""
    kind = LISTS[method]
    if method not in context.profile.listings:
        raise NotApplicableError(f"the server does not declare {kind.capability}")
    first = context.profile.listings[method].pages[0]
    if items := [item for item in context.profile.items(method) if isinstance(item.get(kind.name), str)]:
        return items
    if first.result is None and not (kind.noun == "template" and first.error):
        raise NotTestableError(f"{method} got {first.outcome}", first)
    raise NotApplicableError(f"the server lists no {kind.noun}")


@cached
async def tools_to_try(context: ServerContext) -> list[Object]:
    """The user's named tools, the official fixtures, and a sample of the others that may be called."""
    listed(context, "tools/list")
    policy = context.call_policy
    names = [name for name in policy.allowed if name not in policy.fixtures & fixtures("special")]
    if not names:
        raise NotTestableError("no tool may be called; allow some with --mcp-call=NAME or --mcp-call=all")
    first = dict.fromkeys([*sorted(policy.chosen), *(name for name in names if name in policy.fixtures)])
    others = even_sample(context, [name for name in names if name not in first], MAX_TOOLS, "tools")
    return [policy.tools[name] for name in [*first, *others]]


@cached
async def tool_trials(context: ServerContext) -> list[Trial]:
    trials = []
    for tool in await tools_to_try(context):
        given = context.settings.samples.get(tool["name"], {})
        with suppress(Unsatisfiable):
            arguments = given["arguments"] if "arguments" in given else example(tool.get("inputSchema"))
            params = {"name": tool["name"], "arguments": arguments if isinstance(arguments, dict) else {}}
            trials.append(Trial(tool, Request("tools/call", params, answers=given.get("answers", {})), []))
    return await _try(context, "tools/list", trials)


@cached
async def prompt_trials(context: ServerContext) -> list[Trial]:
    trials = []
    for prompt in even_sample(context, listed(context, "prompts/list"), MAX_OTHERS, "prompts"):
        required = [argument for argument in objects(prompt.get("arguments")) if argument.get("required") is True]
        params = {"name": prompt["name"], "arguments": prompt_arguments(required)}
        trials.append(Trial(prompt, Request("prompts/get", params), []))
    return await _try(context, "prompts/list", trials)


@cached
async def resource_trials(context: ServerContext) -> list[Trial]:
    resources = listed(context, "resources/list")
    small = [item for item in resources if type(item.get("size")) is not int or item["size"] <= _MAX_RESOURCE_BYTES]
    if large := len(resources) - len(small):
        context.notes.append(f"{large:,} of {len(resources):,} resources were not read: their size is over 5 MB.")
    trials = [_read(item, item["uri"]) for item in even_sample(context, small, MAX_OTHERS, "resources")]
    return await _try(context, "resources/list", trials)


@cached
async def template_trials(context: ServerContext) -> list[Trial]:
    templates = listed(context, "resources/templates/list")
    # A template for web addresses would have the server fetch what the suite made up.
    usable = [item for item in templates if not item["uriTemplate"].lower().startswith(("http", "{"))]
    usable = even_sample(context, usable, MAX_OTHERS, "templates")
    trials = [_read(item, expand(item["uriTemplate"], "1")) for item in usable]
    return await _try(context, "resources/templates/list", trials)


@cached
async def all_trials(context: ServerContext) -> list[Trial]:
    searches = [tool_trials, prompt_trials, resource_trials, template_trials]
    await context.each(searches, lambda find: if_any(find(context)))
    return [trial for find in searches for trial in await if_any(find(context))]


def prompt_arguments(declared: list[Object]) -> Object:
    names = [str(argument.get("name")) for argument in declared]
    return {name: "test://example.invalid/1" if re.search("ur[il]", name, re.IGNORECASE) else "1" for name in names}


def expand(template: str, value: str) -> str:
    """Gives each path variable the value, and leaves the optional kinds of RFC 6570 undefined."""
    prefixes = {"": "", "+": "", "/": "/", ".": "."}
    return _EXPRESSION.sub(lambda found: prefixes[found[1]] + value if found[1] in prefixes else "", template)


async def _try(context: ServerContext, list_method: str, trials: list[Trial]) -> list[Trial]:
    """Returns those that could be sent."""
    unanswered = received = skipped = 0
    refusals = context.endpoint.refusals

    async def attempt(trial: Trial) -> None:
        nonlocal unanswered, received, skipped
        if unanswered >= _MAX_UNANSWERED or received >= _MAX_BYTES:
            skipped += 1
            return
        with suppress(NotTestableError):
            meta = {"progressToken": f"trial-{next(_tokens)}"}
            trial.rounds = await context.complete_once(replace(trial.request, meta=meta, origin="trial"))
            if trial.last.reply:
                received += len(trial.last.reply.raw)
            elif trial.last.end is not End.COMPLETE:
                unanswered += 1
                await context.recover()

    await context.each(trials, attempt)
    # A limit may have been recognised only after it had refused some.
    await context.each([trial for trial in trials if trial.rounds and refusals.is_in_doubt(trial.last)], attempt)
    if skipped:
        reason = f"{_MAX_UNANSWERED} got no response" if received < _MAX_BYTES else "the others had given 40 MB"
        context.notes.append(f"{skipped:,} of {len(trials):,} {LISTS[list_method].noun}s were not tried: {reason}.")
    trials = [trial for trial in trials if trial.rounds]
    if not context.stateless and all(trial.first.result is None for trial in trials):
        await _try_without_meta(context, trials)
    return await _still_listed(context, list_method, trials)


async def _try_without_meta(context: ServerContext, trials: list[Trial]) -> None:
    """If `_meta` is what was refused, the checks of `_meta` say so, and the others can go on."""

    async def attempt(trial: Trial) -> None:
        if dig(trial.first.error, "code") in _MALFORMED and not trial.may_write:
            with suppress(NotTestableError):
                trial.rounds = await context.pool.complete(replace(trial.request, origin="trial"))

    await context.each(trials, attempt)


async def _still_listed(context: ServerContext, list_method: str, trials: list[Trial]) -> list[Trial]:
    """A list may change at any time, so a refusal counts only for an item that is listed afterwards."""
    if any(trial.last.refused and not is_fixture(context, trial) for trial in trials):
        with suppress(NotTestableError):
            listing = await read_list(context.pool, Request(list_method, origin="trial"))
            names = set(map(str, listing.names))
            if listing.complete:
                return [trial for trial in trials if trial.succeeded or trial.item[listing.kind.name] in names]
    return trials


def _read(item: Object, uri: str) -> Trial:
    return Trial(item, Request("resources/read", {"uri": uri}), [])
