"""Made-up reports."""

from dataclasses import replace

from mcp_conformance.reports.model import (
    HostFinding,
    Line,
    Outcome,
    Report,
    Result,
    Score,
    SdkFault,
    Server,
    Source,
    ToolSummary,
    Usage,
)

NEW, OLD = "2026-07-28", "2025-11-25"
AREAS = ["authorization", "errors", "extensions", "handshake", "prompts", "resources", "statelessness", "tool-schemas"]
HOSTS = ["vscode", "visual-studio", "claude", "cursor", "openai", "gemini"]
MARKUP = '</pre></title><script>alert(1)</script><img src=x onerror=alert(1)>"\n```\n# `a` | [b](//x.invalid) @c'
AWKWARD = MARKUP + "\x00\x1b[2J\ud800\u202e😀"


def result(check="errors/unknown-method", outcome="failed", **members):
    defaults = {"server": "shop", "revision": NEW, "transport": "stdio"}
    return Result(id=check, outcome=Outcome(outcome), **defaults | members)


def report(*results, **members):
    names = dict.fromkeys(each.server for each in results)
    return Report(**{"servers": [Server(name, "stdio") for name in names], "results": list(results)} | members)


def scored(name, new=None, old=None):
    scores = {NEW: Score(new, 37), OLD: Score(old, 30)}
    return Server(name, "http", official={key: score for key, score in scores.items() if score.passed is not None})


def clean():
    """250 checks in each of two revisions, half of them skipped."""
    results = [
        result(
            f"{AREAS[number // 2 % len(AREAS)]}/check-{number}",
            "skipped" if number % 2 else "passed",
            revision=revision,
            title=f"Request {number} gets the answer that its clause demands",
            message="The server does not declare this capability" if number % 2 else "",
            requirements=["jsonrpc.method-not-found"],
        )
        for revision in (NEW, OLD)
        for number in range(250)
    ]
    server = replace(
        scored("shop", 37, 30),
        transport="stdio",
        revisions=[NEW, OLD],
        target="python -m shop",
        identity={"name": "shop", "version": "1.4.0"},
        hosts={host: [] for host in HOSTS},
        tools=ToolSummary(12, 8214, {"search": 1630, "checkout": 1212}),
    )
    command = "pytest --mcp-server='python -m shop' --mcp-report=mcp-report"
    return Report([server], results, "0.1.0", command, "2027-01-02T09:15:00Z", 3.24)


def broken():
    sample = clean()
    failure = result(
        title="An unknown method is refused with -32601",
        message="error.code is -32603; expected -32601",
        requirements=["jsonrpc.method-not-found"],
        level="MUST",
        requirement="A request for a method that the server lacks gets error -32601.",
        clause="https://modelcontextprotocol.io/specification/2026-07-28/basic#error-codes",
        advice="Answer -32601 when no handler is registered.",
        step=Source("errors/methods.yaml", 6, "- send: no/such-method\n  expect:\n    error: {code: -32601}"),
        exchange=[
            Line("sent", '{"jsonrpc": "2.0", "id": 7, "method": "no/such-method"}'),
            Line("received", '{"jsonrpc": "2.0", "id": 7, "error": {"code": -32603, "message": "KeyError"}}', True),
        ],
        reproduce="pytest --mcp-server='python -m shop' -k errors/unknown-method",
    )
    sample.results += [
        failure,
        replace(failure, revision=OLD, reproduce=f"{failure.reproduce} --mcp-revision={OLD}"),
        result("tool-schemas/valid", title="Input schemas are valid", offenders=["tool search"], known="Fixed in 1.5"),
        result("tool-schemas/names", "warned", title="Tool names are portable", message='"find all" has a space'),
        result("errors/bad-arguments", "untested", title="Bad arguments are refused", message="No tool may be called"),
        result("extensions/cancel", title="A task can be cancelled", message="tasks/cancel got no answer"),
    ]
    sample.servers[0].official[NEW] = Score(35, 37, {"caching": "no ttlMs", "tools-call-audio": "no such tool"})
    return sample


def crowded():
    sample = broken()
    names = [f"inventory.lookup_item_{number}" for number in range(1000)]
    server = sample.servers[0]
    server.tools = ToolSummary(1000, 912_345, dict.fromkeys(names[:5], 2048), names[::2], names)
    for host, binding, effect in [("claude", True, "refuses"), ("openai", True, "drops"), ("vscode", False, "changes")]:
        server.hosts[host] = [
            HostFinding(
                "name", name, "The name has a dot", "Use _ or -.", "doc", "https://host.invalid/", binding, effect
            )
            for name in names
        ]
    server.usage = [Usage("tool", name, not_called="it is not marked as read-only") for name in names]
    offenders = [f"tool {name}" for name in names]
    sample.results.append(result("tool-schemas/root", title="The root is an object", offenders=offenders))
    return sample


def awkward(text=AWKWARD):
    """The same text wherever text can be."""
    words = dict.fromkeys(["message", "title", "level", "requirement", "clause", "advice", "reproduce", "known"], text)
    failure = result(
        text,
        server=text,
        revision=text,
        transport=text,
        requirements=[text],
        offenders=[text],
        step=Source(text, 1, text),
        exchange=[Line(text, text)],
        sdk=SdkFault(text, text, text, text),
        **words,
    )
    hosts = {text: [HostFinding(text, text, text, text, text, text, True)]}
    tools = ToolSummary(1, 1, {text: 1}, [text], [text])
    server = Server(text, text, [text], text, {text: text}, {NEW: Score(1, 37, {text: text})}, hosts, tools)
    server.usage, server.notes = [Usage(text, text, 1, 0, 1, text, text)], [text]
    server.listings = {"tool": {text: {text: [text, None]}}}
    results = [failure, replace(failure, id="a/b", outcome=Outcome.UNTESTED)]
    return Report([server, Server("other", "http")], results, text, text, text, 1.0, text)
