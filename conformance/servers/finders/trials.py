"""Tries the server's tools, prompts and resources once each, to learn which of them checks can build on."""

import itertools
import re
from contextlib import suppress
from dataclasses import dataclass, replace

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import Object, dig, objects
from mcp_conformance.schemas.examples import Unsatisfiable, example
from mcp_conformance.servers.context import Item, ServerContext
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.spec.fixtures import fixtures
from mcp_conformance.transports.channel import annotate
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.listings import LISTS
from mcp_conformance.wire.records import End

MAX_TOOLS = 100  # unless --mcp-examples asks for a deeper run
MAX_OTHERS = 25
_MAX_RESOURCE_BYTES = 5_000_000
_MAX_OVERRUNS = 3
_MALFORMED = (-32600, -32602)
_tokens = itertools.count()
_EXPRESSION = re.compile(r"\{([+#./;?&]?)[^{}]*\}")


@dataclass
class Trial:
    item: Object  # as listed
    request: Request
    rounds: list[Call]

    @property
    def first(self) -> Call:
        return self.rounds[0]

    @property
    def succeeded(self) -> bool:
        last = self.rounds[-1]
        return last.result is not None and not last.asks and last.result.get("isError") is not True

    @property
    def data(self) -> Object:
        """As scenarios see it."""
        request = self.request
        return {
            "label": self.first.label,
            "method": request.method,
            "params": request.params,
            "name": request.params.get("name", request.params.get("uri")),
            "answers": request.answers,
            "listed": self.item,
        }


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


async def tool_trials(context: ServerContext) -> list[Trial]:
    listed(context, "tools/list")
    call_policy = context.call_policy
    names = [name for name in call_policy.allowed if name not in call_policy.fixtures & fixtures("special")]
    if not names:
        raise NotTestableError("no tool may be called; allow some with --mcp-call=NAME or --mcp-call=all")
    sample = names if context.settings.examples else _spread(names, MAX_TOOLS)
    requests = []
    for name in dict.fromkeys(
        [*sorted(call_policy.chosen), *(name for name in names if name in call_policy.fixtures), *sample]
    ):
        given = context.settings.samples.get(name, {})
        with suppress(Unsatisfiable):
            arguments = (
                given["arguments"] if "arguments" in given else example(call_policy.tools[name].get("inputSchema"))
            )
            params = {"name": name, "arguments": arguments if isinstance(arguments, dict) else {}}
            requests.append((call_policy.tools[name], Request("tools/call", params, answers=given.get("answers", {}))))
    return await _try(context, requests)


async def prompt_trials(context: ServerContext) -> list[Trial]:
    requests = []
    for prompt in _spread(listed(context, "prompts/list"), MAX_OTHERS):
        required = [argument for argument in objects(prompt.get("arguments")) if argument.get("required") is True]
        arguments = prompt_arguments(required)
        requests.append((prompt, Request("prompts/get", {"name": prompt["name"], "arguments": arguments})))
    return await _try(context, requests)


async def resource_trials(context: ServerContext) -> list[Trial]:
    resources = [item for item in listed(context, "resources/list") if not _is_huge(item)]
    return await _try(context, [(item, _read(item["uri"])) for item in _spread(resources, MAX_OTHERS)])


async def template_trials(context: ServerContext) -> list[Trial]:
    templates = listed(context, "resources/templates/list")
    # A template for web addresses would have the server fetch what the suite made up.
    usable = [item for item in templates if not item["uriTemplate"].lower().startswith(("http", "{"))]
    return await _try(context, [(item, _read(_expand(item["uriTemplate"]))) for item in _spread(usable, MAX_OTHERS)])


async def all_trials(context: ServerContext) -> list[Trial]:
    trials: list[Trial] = []
    for find in (tool_trials, prompt_trials, resource_trials, template_trials):
        with suppress(NotApplicableError, NotTestableError):
            trials += await context.once(find)
    return trials


async def _try(context: ServerContext, requests: list[tuple[Object, Request]]) -> list[Trial]:
    trials = [Trial(item, request, []) for item, request in requests]
    overruns = 0

    async def attempt(trial: Trial) -> None:
        nonlocal overruns
        if overruns >= _MAX_OVERRUNS:
            return
        watched = replace(trial.request, meta={"progressToken": f"trial-{next(_tokens)}"}, origin="trial")
        with suppress(NotTestableError):
            trial.rounds = await context.pool.complete(watched)
            if dig(trial.first.error, "code") in _MALFORMED and not context.stateless:
                await _try_without_meta(context, trial)
            if not trial.rounds[-1].reply and trial.rounds[-1].end is not End.COMPLETE:
                overruns += 1
                await context.recover()

    await context.each(trials, attempt)
    return [trial for trial in trials if trial.rounds]


async def _try_without_meta(context: ServerContext, trial: Trial) -> None:
    """Where `_meta` is what was refused, the checks of `_meta` should say so, and the others should go on."""
    plain = await (await context.pool.main()).send(replace(trial.request, origin="trial"))
    annotate(context.endpoint.recording, plain if plain.result is None else trial.first, origin="")
    if plain.result is not None:
        trial.rounds = [plain]


def _spread(items: list[Item], most: int) -> list[Item]:
    """An even sample that keeps both ends."""
    if len(items) <= most:
        return items
    return [items[index * (len(items) - 1) // (most - 1)] for index in range(most)]


def prompt_arguments(declared: list[Object]) -> Object:
    names = [str(argument.get("name")) for argument in declared]
    return {name: "test://example.invalid/1" if re.search("ur[il]", name, re.IGNORECASE) else "1" for name in names}


def _is_huge(resource: Object) -> bool:
    size = dig(resource, "size")
    return isinstance(size, int | float) and size > _MAX_RESOURCE_BYTES


def _read(uri: str) -> Request:
    return Request("resources/read", {"uri": uri})


def _expand(template: str) -> str:
    """Gives path variables the value 1, and leaves the optional kinds of RFC 6570 undefined."""
    return _EXPRESSION.sub(lambda found: {"": "1", "+": "1", "/": "/1", ".": ".1"}.get(found[1], ""), template)
