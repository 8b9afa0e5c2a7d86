"""What is saved may be published, so it holds less than the terminal shows."""

from collections.abc import Callable
from dataclasses import replace

from mcp_conformance.jsondata import Json, map_leaves
from mcp_conformance.reports.model import PROBLEMS, HostFinding, Report, Result, Server

Hide = Callable[[str], str]  # removes the values that the servers were started with


def published_result(result: Result, hide: Hide) -> Result:
    if result.outcome not in PROBLEMS and hide(result.message) == result.message:  # as nearly all are
        return result
    return replace(
        result,
        message=hide(result.message),
        offenders=list(map(hide, result.offenders)),
        reproduce=hide(result.reproduce),
        exchange=[replace(line, text=hide(line.text)) for line in result.exchange],
        sdk=result.sdk and replace(result.sdk, baseline_command=hide(result.sdk.baseline_command)),
        stderr=None,
    )


def published_report(report: Report, hide: Hide) -> Report:
    servers = [_published_server(server, hide) for server in report.servers]
    return replace(report, servers=servers, results=[published_result(result, hide) for result in report.results])


def map_strings(value: Json, change: Callable[[str], str]) -> Json:
    """Changes the string values at any depth. Keys stay as they are."""

    def changed(leaf: Json) -> Json:
        return new if isinstance(leaf, str) and (new := change(leaf)) != leaf else leaf

    return map_leaves(value, changed)


def masked_hosts(hosts: dict[str, list[HostFinding]], hide: Hide) -> dict[str, list[HostFinding]]:
    return {
        host: [replace(each, tool=hide(each.tool), message=hide(each.message)) for each in findings]
        for host, findings in hosts.items()
    }


def _published_server(server: Server, hide: Hide) -> Server:
    official = server.official and {
        revision: replace(score, missed={name: hide(reason) for name, reason in score.missed.items()})
        for revision, score in server.official.items()
    }
    usage = [
        replace(row, name=_published_name(row.kind, row.name, hide), error=hide(row.error), stderr=None)
        for row in server.usage
    ]
    listings = server.listings and {
        kind: {_published_name(kind, name, hide): map_strings(item, hide) for name, item in items.items()}
        for kind, items in server.listings.items()
    }
    return replace(
        server,
        target=hide(server.target),
        identity=map_strings(server.identity, hide),
        official=official,
        hosts=masked_hosts(server.hosts, hide),
        usage=usage,
        notes=list(map(hide, server.notes)),
        listings=listings,
    )


def _published_name(kind: str, name: str, hide: Hide) -> str:
    """An argument that names a tool or prompt only switches it on. A URI may be built from any argument."""
    return name if kind in ("tool", "prompt") else hide(name)
