"""What is saved may be published, so it holds less than the terminal shows."""

from collections.abc import Callable
from dataclasses import replace

from mcp_conformance.jsondata import Json, map_leaves
from mcp_conformance.reports.model import PROBLEMS, Report, Result, Server

Hide = Callable[[str], str]  # removes the values that the servers were started with


def published_result(result: Result, hide: Hide) -> Result:
    if result.outcome not in PROBLEMS and hide(result.message) == result.message:  # as nearly all are
        return result
    return replace(
        result,
        message=hide(result.message),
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


def _published_server(server: Server, hide: Hide) -> Server:
    official = server.official and {
        revision: replace(score, missed={name: hide(reason) for name, reason in score.missed.items()})
        for revision, score in server.official.items()
    }
    return replace(
        server,
        target=hide(server.target),
        official=official,
        usage=[replace(row, error=hide(row.error), stderr=None) for row in server.usage],
        notes=list(map(hide, server.notes)),
        listings=map_strings(server.listings, hide),
    )
