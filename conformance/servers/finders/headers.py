"""Working requests with one header changed. Each has `method`, `params`, and `headers` to lay over the rest."""

from contextlib import suppress
from dataclasses import dataclass, replace

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import Json, Object, as_object, dig, type_of
from mcp_conformance.schemas.examples import Unsatisfiable, example
from mcp_conformance.schemas.headers import header_parameters
from mcp_conformance.schemas.validity import violations
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.requests import OMIT, Request
from mcp_conformance.servers.finders import subject
from mcp_conformance.servers.finders.offered import named_requests, requests
from mcp_conformance.servers.finders.trials import listed
from mcp_conformance.wire.mirroring import base64_form, header_value

_MAX_TOOLS = 3
_MAX_PARAMETERS = 4  # of each tool
# Its base64 form holds + and /, which the URL-safe alphabet lacks.
_WIDE_TEXT = "unknown:世界???>>>"
_TEXTS_THAT_NEED_BASE64 = (_WIDE_TEXT, " padded ", "two\nlines", "", base64_form("literal"))


@dataclass
class Parameter:
    """A mirrored argument in a valid call."""

    tool: Object
    arguments: Object
    header: str
    path: tuple[str, ...]

    @property
    def value(self) -> Json:
        return dig(self.arguments, *self.path)

    @property
    def params(self) -> Object:
        return {"name": self.tool["name"], "arguments": self.arguments}

    def holding(self, value: Json) -> "Parameter":
        return replace(self, arguments=_replaced(self.arguments, self.path, value))

    def is_valid(self, context: ServerContext) -> bool:
        return violations(self.tool.get("inputSchema"), self.arguments, context.revision) == []

    def call(self, how: str, text: str | None = None) -> Object:
        """`text` replaces the header that would be right."""
        return {
            "label": f"{self.header} of {self.tool['name']} {how}",
            "method": "tools/call",
            "params": self.params,
            "headers": {} if text is None else {self.header: text},
        }


@subject
async def wrong_method_headers(context: ServerContext) -> list[Json]:
    """Each method under the name of another; and the first in capitals, in base64, lengthened, and left empty."""
    working = await context.once(requests)
    first = working[0]["method"]
    others = [(each, "prompts/list" if each["method"] == first else first) for each in working]
    near_misses = [(working[0], text) for text in (first.upper(), base64_form(first), first + "s", "")]
    return [_with_header(request, "Mcp-Method", text) for request, text in others + near_misses]


@subject
async def wrong_name_headers(context: ServerContext) -> list[Json]:
    named = await context.once(named_requests)
    pairs = [(each, text) for each in named for text in (each["name"] + "-2", each["name"].swapcase())]
    wrong = [(request, header_value(text)) for request, text in pairs if text != request["name"]]
    wrong += [(named[0], base64_form("another")), (named[0], ""), (named[0], header_value(named[0]["name"][:-1]))]
    return [_with_header(request, "Mcp-Name", text) for request, text in wrong]


@subject
async def encoded_names(context: ServerContext) -> list[Json]:
    """Working requests with the name in base64; and one for an unknown name that has no other form."""
    named = await context.once(named_requests)
    key = "uri" if "uri" in named[-1]["params"] else "name"
    unknown = named[-1] | {"name": _WIDE_TEXT, "params": {key: _WIDE_TEXT}}
    return [_with_header(request, "Mcp-Name", base64_form(request["name"])) for request in [*named, unknown]]


@subject
async def malformed_headers(context: ServerContext) -> list[Json]:
    """Values that match the body only if they are read too generously."""
    found = []
    with suppress(NotApplicableError, NotTestableError):
        for parameter in _first_of_type("string", await context.once(_served_parameters)):
            found += [parameter.call(f"as {text}", text) for text in _broken_base64(parameter.value)]
    with suppress(NotTestableError):
        named = (await context.once(named_requests))[0]
        found += [_with_header(named, "Mcp-Name", text) for text in _broken_base64(named["name"])]
    if not found:
        raise NotTestableError("no tool, prompt or resource could be used; allow a tool with --mcp-call=NAME")
    return found


@subject
async def right_param_headers(context: ServerContext) -> list[Json]:
    """Calls as a client should send them: plain, in base64, and with values that are hard to mirror."""
    parameters = await context.once(_parameters)
    found = [each.call("in base64", base64_form(each.value)) for each in parameters if isinstance(each.value, str)]
    for kind, values in {"string": _TEXTS_THAT_NEED_BASE64, "integer": (0, -7), "boolean": (False, True)}.items():
        for parameter in _first_of_type(kind, parameters):
            changed = [each for each in map(parameter.holding, values) if each.is_valid(context)]
            found += [each.call(f"for {each.value!a}") for each in changed]
    first = parameters[0]
    shouted = replace(first, header=first.header.upper()).call("in capitals", header_value(first.value))
    return [first.call("in its plain form"), shouted, *found]


@subject
async def missing_param_headers(context: ServerContext) -> list[Json]:
    parameters = await context.once(_served_parameters)
    return [each.call(f"left out for {each.value!a}", OMIT) for each in parameters + _falsy(parameters, context)]


@subject
async def wrong_param_headers(context: ServerContext) -> list[Json]:
    parameters = await context.once(_served_parameters)
    found = [
        each.call(f"with another value than {each.value!a}", header_value(_other_value(each.value)))
        for each in parameters + _falsy(parameters, context)
    ]
    for parameter in _first_of_type("string", parameters):
        found.append(parameter.call("with another value in base64", base64_form(_other_value(parameter.value))))
        if (swapped := parameter.value.swapcase()) != parameter.value:
            found.append(parameter.call("in another case", header_value(swapped)))
    for parameter in _first_of_type("integer", parameters):
        found += [parameter.call(f"as {text}", text) for text in (f"{parameter.value}.5", f"{parameter.value}x")]
    for parameter in _first_of_type("boolean", parameters):
        found.append(parameter.call("in capitals", header_value(parameter.value).upper()))
    return found


@subject
async def unencoded_param_headers(context: ServerContext) -> list[Json]:
    """Text outside ASCII as it stands: the first goes as Latin-1, and the second as UTF-8."""
    strings = _first_of_type("string", await context.once(_served_parameters))
    changed = [parameter.holding(text) for parameter in strings for text in ("café", "世界")]
    if not (valid := [each for each in changed if each.is_valid(context)]):
        raise NotApplicableError("no mirrored argument takes text outside ASCII")
    return [each.call(f"holding {each.value} without base64", each.value) for each in valid]


@subject
async def valueless_params(context: ServerContext) -> list[Json]:
    """Calls in which a mirrored argument is absent or null, and so has no header."""
    parameters = await context.once(_served_parameters)
    found: list[Json] = []
    for how, value in (("for an absent argument", OMIT), ("for a null argument", None)):
        changed = [parameter.holding(value) for parameter in parameters]
        # Where the schema forbids it, the call may be refused for its arguments, but still not for its headers.
        found += [each.call(how) for each in [each for each in changed if each.is_valid(context)] or changed[:1]]
    return found


@subject
async def baseless_param_headers(context: ServerContext) -> list[Json]:
    """A call in which a mirrored argument is absent, yet has its header."""
    for parameter in await context.once(_served_parameters):
        if (changed := parameter.holding(OMIT)).is_valid(context):
            return [changed.call("for an absent argument", header_value(parameter.value))]
    raise NotApplicableError("every mirrored argument must have a value")


@subject
async def decimal_param_headers(context: ServerContext) -> list[Json]:
    integers = _first_of_type("integer", await context.once(_served_parameters))
    if not integers:
        raise NotApplicableError("no mirrored argument is an integer")
    return [each.call("with a decimal point", f"{int(each.value)}.0") for each in integers]


async def _parameters(context: ServerContext) -> list[Parameter]:
    tools = [tool for tool in listed(context, "tools/list") if header_parameters(tool.get("inputSchema"))]
    if not tools:
        raise NotApplicableError("no tool has an x-mcp-header argument")
    allowed = set(context.call_policy.allowed)
    found = []
    for tool in [tool for tool in tools if tool["name"] in allowed][:_MAX_TOOLS]:
        given = context.settings.samples.get(tool["name"], {})
        with suppress(Unsatisfiable):
            arguments = given["arguments"] if "arguments" in given else example(tool["inputSchema"], full=True)
            mirrored = header_parameters(tool["inputSchema"]).items()
            parameters = [Parameter(tool, arguments, f"Mcp-Param-{name}", path) for name, path in mirrored]
            found += [each for each in parameters if isinstance(each.value, str | int)][:_MAX_PARAMETERS]
    if not found:
        name = tools[0]["name"]
        advice = "give it arguments under `tools:`" if name in allowed else f"allow it with --mcp-call={name}"
        raise NotTestableError(f"the tool {name} has an x-mcp-header argument but could not be called; {advice}")
    return found


async def _served_parameters(context: ServerContext) -> list[Parameter]:
    """Those whose call gets a result with the right headers, so that a refusal can only be about a header."""
    parameters = await context.once(_parameters)
    client = await context.pool.main()
    calls = {parameter.tool["name"]: Request("tools/call", parameter.params) for parameter in parameters}
    replies = {name: await client.send(call) for name, call in calls.items()}
    if served := [each for each in parameters if replies[each.tool["name"]].result is not None]:
        return served
    first = next(iter(replies.values()))
    raise NotTestableError(f"{first.label} got {first.outcome} with the right headers", first)


def _with_header(request: Object, name: str, text: str) -> Object:
    return request | {"label": f"{name}: {text}", "headers": {name: text}}


def _first_of_type(kind: str, parameters: list[Parameter]) -> list[Parameter]:
    return [parameter for parameter in parameters if type_of(parameter.value) == kind][:1]


def _falsy(parameters: list[Parameter], context: ServerContext) -> list[Parameter]:
    """Values that a careless test takes for none. The empty string is left out: proxies drop an empty header."""
    changed = [
        parameter.holding(value)
        for value in (0, False)
        for parameter in _first_of_type(type_of(value), parameters)
        if parameter.value
    ]
    return [each for each in changed if each.is_valid(context)]


def _broken_base64(text: str) -> list[str]:
    right = base64_form(text)
    encoded = right.removeprefix("=?base64?").removesuffix("?=")
    broken = [
        f"=?base64?{encoded[:2]}!!!!{encoded[2:]}?=",
        f"=?base64?{encoded.rstrip('=')}?=",
        f"=?BASE64?{encoded}?=",
        f"=?base64?{encoded}",
        encoded,
    ]
    return [form for form in broken if form not in (right, text)]


def _other_value(value: Json) -> Json:
    if isinstance(value, bool):
        return not value
    return value + "2" if isinstance(value, str) else value + 1


def _replaced(arguments: Object, path: tuple[str, ...], value: Json) -> Object:
    key, *rest = path
    member = _replaced(as_object(arguments.get(key)), tuple(rest), value) if rest else value
    return {name: each for name, each in (arguments | {key: member}).items() if each != OMIT}
