"""Tool calls whose Mcp-Param headers are right, missing, wrong or malformed."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self

from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.jsondata import OMIT, Json, Object, as_object, dig, overlay, type_of
from mcp_conformance.schemas.examples import Unsatisfiable, example
from mcp_conformance.schemas.headers import header_parameters
from mcp_conformance.schemas.validity import violations
from mcp_conformance.servers.checks import Cases, ServerContext, at_least_one, at_most, check
from mcp_conformance.servers.checks.http.headers import ACCEPTED, NON_ASCII_TEXT, with_header
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.finders import cached
from mcp_conformance.servers.finders.selection import if_any
from mcp_conformance.servers.finders.trials import listed
from mcp_conformance.servers.finders.working import named_requests
from mcp_conformance.servers.scenario.patterns import NO_RESULT
from mcp_conformance.wire.mirroring import base64_form, header_value

_MAX_PARAMETERS = 12
_EDGE_VALUES = (NON_ASCII_TEXT, " padded ", "two\nlines", "", base64_form("literal"), 0, -7, False, True)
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

    def with_value(self, value: Json) -> Self:
        return replace(self, arguments=_replaced(self.arguments, self.path, value))

    def step(self, how: str, text: str | None = None) -> Object:
        """`text` replaces the header that would be right."""
        label, headers = f"{self.header} of {self.tool['name']} {how}", {} if text is None else {self.header: text}
        return {"label": label, "send": "tools/call", "params": self.params, "headers": headers}


@check(
    "headers/param-accepted",
    checks=("headers.base64-decoded", "headers.param-matches"),
    implied_by="headers/name-decoded",
)
async def accepted(context: ServerContext, cases: Cases) -> None:
    """A call whose Mcp-Param headers match its arguments is not refused over them."""
    first, *_ = parameters = await _callable(context)
    steps = [
        first.step("in its plain form"),
        replace(first, header=first.header.upper()).step("in capitals", header_value(first.value)),
        *(each.step("in base64", base64_form(each.value)) for each in _of_type("string", parameters)),
        *(each.step(f"for {each.value!a}") for each in _with_values(_EDGE_VALUES, parameters)),
    ]
    await cases.run(steps, **ACCEPTED)


@check("headers/param-required", implied_by=_UNCHECKED)
async def required(context: ServerContext, cases: Cases) -> None:
    """A mirrored argument without its Mcp-Param header is refused."""
    parameters = _also_falsy(await _served(context))
    await cases.run([each.step(f"left out for {each.value!a}", OMIT) for each in parameters], expect=NO_RESULT)


@check("headers/param-matches", implied_by="headers/method-matches")
async def matches(context: ServerContext, cases: Cases) -> None:
    """An Mcp-Param header that differs from its argument is refused."""
    parameters = await _served(context)
    steps = [
        each.step(f"with another value than {each.value!a}", header_value(_other(each.value)))
        for each in _also_falsy(parameters)
    ]
    for each in _of_type("string", parameters)[:1]:
        steps.append(each.step("with another value in base64", base64_form(_other(each.value))))
        if (swapped := each.value.swapcase()) != each.value:
            steps.append(each.step("in another case", header_value(swapped)))
    for each in _of_type("integer", parameters)[:1]:
        steps += [each.step(f"as {text}", text) for text in (f"{each.value}.5", f"{each.value}x")]
    steps += [
        each.step("in capitals", header_value(each.value).upper()) for each in _of_type("boolean", parameters)[:1]
    ]
    await cases.run(steps, expect=NO_RESULT)


@check("headers/param-characters", checks="headers.invalid-value", implied_by=_UNCHECKED)
async def characters(context: ServerContext, cases: Cases) -> None:
    """An Mcp-Param header with bytes outside ASCII is refused."""
    chosen = _with_values(("café", "世界"), await _served(context))  # sent as Latin-1, and as UTF-8
    await cases.run(
        [each.step(f"holding {each.value} without base64", each.value) for each in chosen], expect=NO_RESULT
    )


@check("headers/param-absent")
async def absent(context: ServerContext, cases: Cases) -> None:
    """No header is demanded for a mirrored argument that is null or absent."""
    steps = []
    for how, value in (("for an absent argument", OMIT), ("for a null argument", None)):
        changed = [each.with_value(value) for each in await _served(context)]
        # Where the schema forbids it, the call may be refused for its arguments, but still not for its headers.
        steps += [each.step(how) for each in [each for each in changed if each.is_valid] or changed[:1]]
    await cases.run(steps, **ACCEPTED)


@check("headers/param-without-argument", implied_by=_UNCHECKED)
async def without_argument(context: ServerContext, cases: Cases) -> None:
    """An Mcp-Param header whose argument is absent is refused."""
    optional = [each for each in await _served(context) if each.with_value(OMIT).is_valid]
    steps = [each.with_value(OMIT).step("for an absent argument", header_value(each.value)) for each in optional[:1]]
    await cases.run(steps, expect=NO_RESULT)


@check("headers/param-numeric")
async def numeric(context: ServerContext, cases: Cases) -> None:
    """A mirrored integer is compared as a number."""
    integers = _of_type("integer", await _served(context))[:1]
    await cases.run([each.step("with a decimal point", f"{each.value}.0") for each in integers], **ACCEPTED)


@check(
    "headers/malformed-value",
    checks=("headers.invalid-value", "headers.base64-markers"),
    implied_by=("headers/name-matches", *_UNCHECKED),
)
async def malformed_value(context: ServerContext, cases: Cases) -> None:
    """A header with broken base64 or inexact markers is refused."""
    for each in _of_type("string", await if_any(_served(context)))[:1]:
        await cases.run([each.step(f"as {text}", text) for text in _broken_base64(each.value)], expect=NO_RESULT)
    named = (await named_requests(context))[0]
    await cases.run([with_header(named, "Mcp-Name", text) for text in _broken_base64(named["name"])], expect=NO_RESULT)


@cached
async def _callable(context: ServerContext) -> list[Parameter]:
    tools = [tool for tool in listed(context, "tools/list") if header_parameters(tool.get("inputSchema"))]
    first = at_least_one(tools, "no tool has an x-mcp-header argument")[0]["name"]
    allowed, found = set(context.call_policy.allowed), []
    for tool in [tool for tool in tools if tool["name"] in allowed]:
        given = context.settings.samples.get(tool["name"], {})
        with suppress(Unsatisfiable):
            arguments = given["arguments"] if "arguments" in given else example(tool["inputSchema"], full=True)
            for name, path in header_parameters(tool["inputSchema"]).items():
                found.append(Parameter(tool, arguments, f"Mcp-Param-{name}", path, context.revision))
    if not (found := [each for each in found if isinstance(each.value, str | int)]):
        advice = "give it arguments under `tools:`" if first in allowed else f"allow it with --mcp-call={first}"
        raise NotTestableError(f"the tool {first} has an x-mcp-header argument but could not be called; {advice}")
    return at_most(context, found, _MAX_PARAMETERS, "x-mcp-header arguments")


@cached
async def _served(context: ServerContext) -> list[Parameter]:
    """Those whose call gets a result with the right headers, so that a refusal can only be about a header."""
    parameters = await _callable(context)
    requests = {each.tool["name"]: Request("tools/call", each.params) for each in parameters}
    calls = {name: await context.pool.send(request) for name, request in requests.items()}
    if served := [each for each in parameters if calls[each.tool["name"]].result is not None]:
        return served
    first = next(iter(calls.values()))
    raise NotTestableError(f"{first.label} got {first.outcome} with the right headers", first)


def _of_type(kind: str, parameters: list[Parameter]) -> list[Parameter]:
    return [each for each in parameters if type_of(each.value) == kind]


def _with_values(values: tuple[Json, ...], parameters: list[Parameter]) -> list[Parameter]:
    """Each value in the first parameter of its type, where the schema allows that."""
    changed = [each.with_value(value) for value in values for each in _of_type(type_of(value), parameters)[:1]]
    return [each for each in changed if each.is_valid]


def _also_falsy(parameters: list[Parameter]) -> list[Parameter]:
    """A test for truth takes these for no value. The empty string is left out, since proxies drop an empty header."""
    return parameters + _with_values((0, False), [each for each in parameters if each.value])


def _broken_base64(text: str) -> list[str]:
    """Values that match the text only if they are decoded too leniently."""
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
