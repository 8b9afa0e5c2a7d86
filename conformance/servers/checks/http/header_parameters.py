"""Tool calls whose Mcp-Param headers are right, missing, wrong or malformed."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import OMIT, Json, Object, as_object, dig, overlay, type_of
from mcp_conformance.schemas.examples import Unsatisfiable, example
from mcp_conformance.schemas.headers import header_parameters
from mcp_conformance.schemas.validity import violations
from mcp_conformance.servers.checks.define import check
from mcp_conformance.servers.checks.http.headers import ACCEPTED, REFUSED, WIDE_TEXT, Variant, with_header
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.finders.trials import listed
from mcp_conformance.servers.finders.working import named_requests
from mcp_conformance.servers.scenario.cases import Cases
from mcp_conformance.servers.scenario.steps import Case
from mcp_conformance.wire.mirroring import base64_form, header_value

_MAX_PARAMETERS = 12
_HARD_VALUES = (WIDE_TEXT, " padded ", "two\nlines", "", base64_form("literal"), 0, -7, False, True)
# A careless test takes these for no value. The empty string is left out, since proxies drop an empty header.
_FALSY = (0, False)
_UNCHECKED = ("headers/param-matches", "headers/method-matches")


@dataclass(frozen=True)
class Parameter:
    """A mirrored argument in a call."""

    tool: Object
    arguments: Object
    header: str
    path: tuple[str, ...]
    revision: str

    @property
    def value(self) -> Json:
        return dig(self.arguments, *self.path)

    @property
    def params(self) -> Object:
        return {"name": self.tool["name"], "arguments": self.arguments}

    @property
    def is_valid(self) -> bool:
        return violations(self.tool["inputSchema"], self.arguments, self.revision) == []

    def holding(self, value: Json) -> Self:
        return replace(self, arguments=_replaced(self.arguments, self.path, value))

    def variant(self, outcome: Object, how: str, text: str | None = None) -> Variant:
        """`text` replaces the header that would be right."""
        step = {"send": "tools/call", "params": self.params, "headers": {} if text is None else {self.header: text}}
        return f"{self.header} of {self.tool['name']} {how}", step | outcome


@check(
    "headers/param-accepted",
    "A call whose Mcp-Param headers match its arguments is not refused over them",
    checks=("headers.base64-decoded", "headers.param-matches"),
    implied_by=("headers/name-decoded",),
)
async def accepted(context: ServerContext, cases: Cases) -> None:
    first, *_ = parameters = await context.once(_callable)
    await cases.each(
        [
            first.variant(ACCEPTED, "in its plain form"),
            replace(first, header=first.header.upper()).variant(ACCEPTED, "in capitals", header_value(first.value)),
            *(each.variant(ACCEPTED, "in base64", base64_form(each.value)) for each in _of_type("string", parameters)),
            *(each.variant(ACCEPTED, f"for {each.value!a}") for each in _holding(_HARD_VALUES, parameters)),
        ],
        Case.run,
    )


@check(
    "headers/param-required",
    "A mirrored argument without its Mcp-Param header is refused",
    checks="headers.param-required",
    implied_by=_UNCHECKED,
)
async def required(context: ServerContext, cases: Cases) -> None:
    parameters = await context.once(_served)
    chosen = parameters + _holding(_FALSY, [each for each in parameters if each.value])
    await cases.each([each.variant(REFUSED, f"left out for {each.value!a}", OMIT) for each in chosen], Case.run)


@check(
    "headers/param-matches",
    "An Mcp-Param header that differs from its argument is refused",
    checks="headers.param-matches",
    implied_by=("headers/method-matches",),
)
async def matches(context: ServerContext, cases: Cases) -> None:
    parameters = await context.once(_served)
    chosen = parameters + _holding(_FALSY, [each for each in parameters if each.value])
    wrong = [(each, f"with another value than {each.value!a}", header_value(_other(each.value))) for each in chosen]
    for each in _of_type("string", parameters)[:1]:
        wrong.append((each, "with another value in base64", base64_form(_other(each.value))))
        if (swapped := each.value.swapcase()) != each.value:
            wrong.append((each, "in another case", header_value(swapped)))
    for each in _of_type("integer", parameters)[:1]:
        wrong += [(each, f"as {text}", text) for text in (f"{each.value}.5", f"{each.value}x")]
    wrong += [(each, "in capitals", header_value(each.value).upper()) for each in _of_type("boolean", parameters)[:1]]
    await cases.each([each.variant(REFUSED, how, text) for each, how, text in wrong], Case.run)


@check(
    "headers/param-characters",
    "An Mcp-Param header with bytes outside ASCII is refused",
    checks="headers.invalid-value",
    implied_by=_UNCHECKED,
)
async def characters(context: ServerContext, cases: Cases) -> None:
    chosen = _holding(("café", "世界"), await context.once(_served))  # sent as Latin-1, and as UTF-8
    await cases.each(
        [each.variant(REFUSED, f"holding {each.value} without base64", each.value) for each in chosen], Case.run
    )


@check(
    "headers/param-absent",
    "No header is demanded for a mirrored argument that is null or absent",
    checks="headers.param-absent",
)
async def absent(context: ServerContext, cases: Cases) -> None:
    for how, value in (("for an absent argument", OMIT), ("for a null argument", None)):
        changed = [each.holding(value) for each in await context.once(_served)]
        # Where the schema forbids it, the call may be refused for its arguments, but still not for its headers.
        chosen = [each for each in changed if each.is_valid] or changed[:1]
        await cases.each([each.variant(ACCEPTED, how) for each in chosen], Case.run)


@check(
    "headers/param-without-argument",
    "An Mcp-Param header whose argument is absent is refused",
    checks="headers.param-without-argument",
    implied_by=_UNCHECKED,
)
async def without_argument(context: ServerContext, cases: Cases) -> None:
    optional = [each for each in await context.once(_served) if each.holding(OMIT).is_valid]
    await cases.each(
        [
            each.holding(OMIT).variant(REFUSED, "for an absent argument", header_value(each.value))
            for each in optional[:1]
        ],
        Case.run,
    )


@check("headers/param-numeric", "A mirrored integer is compared as a number", checks="headers.param-numeric")
async def numeric(context: ServerContext, cases: Cases) -> None:
    integers = _of_type("integer", await context.once(_served))[:1]
    await cases.each(
        [each.variant(ACCEPTED, "with a decimal point", f"{int(each.value)}.0") for each in integers], Case.run
    )


@check(
    "headers/malformed-value",
    "A header with broken base64 or inexact markers is refused",
    checks=("headers.invalid-value", "headers.base64-markers"),
    implied_by=("headers/name-matches", *_UNCHECKED),
)
async def malformed_value(context: ServerContext, cases: Cases) -> None:
    with suppress(NotApplicableError, NotTestableError):
        for each in _of_type("string", await context.once(_served))[:1]:
            await cases.each(
                [each.variant(REFUSED, f"as {text}", text) for text in _broken_base64(each.value)], Case.run
            )
    named = (await context.once(named_requests))[0]
    await cases.each(
        [with_header(named, "Mcp-Name", text, REFUSED) for text in _broken_base64(named["name"])], Case.run
    )


async def _callable(context: ServerContext) -> list[Parameter]:
    tools = [tool for tool in listed(context, "tools/list") if header_parameters(tool.get("inputSchema"))]
    if not tools:
        raise NotApplicableError("no tool has an x-mcp-header argument")
    allowed, found = set(context.call_policy.allowed), []
    for tool in [tool for tool in tools if tool["name"] in allowed]:
        given = context.settings.samples.get(tool["name"], {})
        with suppress(Unsatisfiable):
            arguments = given["arguments"] if "arguments" in given else example(tool["inputSchema"], full=True)
            for name, path in header_parameters(tool["inputSchema"]).items():
                found.append(Parameter(tool, arguments, f"Mcp-Param-{name}", path, context.revision))
    if not (found := [each for each in found if isinstance(each.value, str | int)]):
        name = tools[0]["name"]
        advice = "give it arguments under `tools:`" if name in allowed else f"allow it with --mcp-call={name}"
        raise NotTestableError(f"the tool {name} has an x-mcp-header argument but could not be called; {advice}")
    if len(found) > _MAX_PARAMETERS:
        context.notes.append(f"The first {_MAX_PARAMETERS} of {len(found):,} x-mcp-header arguments were tried.")
    return found[:_MAX_PARAMETERS]


async def _served(context: ServerContext) -> list[Parameter]:
    """Those whose call gets a result with the right headers, so that a refusal can only be about a header."""
    parameters = await context.once(_callable)
    requests = {each.tool["name"]: Request("tools/call", each.params) for each in parameters}
    calls = {name: await context.pool.send(request) for name, request in requests.items()}
    if served := [each for each in parameters if calls[each.tool["name"]].result is not None]:
        return served
    first = next(iter(calls.values()))
    raise NotTestableError(f"{first.label} got {first.outcome} with the right headers", first)


def _of_type(kind: str, parameters: list[Parameter]) -> list[Parameter]:
    return [each for each in parameters if type_of(each.value) == kind]


def _holding(values: tuple[Json, ...], parameters: list[Parameter]) -> list[Parameter]:
    """Each value in the first parameter of its type, where the schema allows that."""
    changed = [each.holding(value) for value in values for each in _of_type(type_of(value), parameters)[:1]]
    return [each for each in changed if each.is_valid]


def _broken_base64(text: str) -> list[str]:
    """Values that match the text only if they are read too generously."""
    encoded = base64_form(text).removeprefix("=?base64?").removesuffix("?=")
    bad_encodings = [f"=?base64?{encoded[:2]}!!!!{encoded[2:]}?=", f"=?base64?{encoded.rstrip('=')}?="]
    bad_markers = [f"=?BASE64?{encoded}?=", f"=?base64?{encoded}", encoded]
    return [form for form in bad_encodings + bad_markers if form not in (base64_form(text), text)]


def _other(value: Json) -> Json:
    if isinstance(value, bool):
        return not value
    return value + "2" if isinstance(value, str) else value + 1


def _replaced(arguments: Object, path: tuple[str, ...], value: Json) -> Object:
    key, rest = path[0], path[1:]
    return overlay(arguments, {key: _replaced(as_object(arguments.get(key)), rest, value) if rest else value})
