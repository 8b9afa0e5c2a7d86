from xml.etree import ElementTree

import pytest

from mcp_conformance.reports import badges
from mcp_conformance.reports.model import Hurts, Score, Server, Usage
from mcp_conformance.reports.verdict import tier_verdicts
from tests.reports.samples import NEW, OLD, awkward, report, result, scored

PASS = result("a/passes", "passed")


def used(*usage):
    return Server("shop", "stdio", usage=list(usage))


@pytest.mark.parametrize(
    ("servers", "passed", "tier"),
    [
        ([scored("a", 37, 30)], 67, 1),
        ([scored("a", 36, 30)], 66, 2),
        ([scored("a", 24, 30)], 54, 2),
        ([scored("a", 23, 30)], 53, None),
        ([scored("a", new=37)], 37, None),
        ([scored("a", new=37), scored("b", old=30)], 67, 1),
        ([scored("a", 37, 30), scored("b", old=20)], 67, 1),
        ([Server("unreachable", "http")], 0, None),
    ],
)
def test_a_tier_pools_both_revisions(servers, passed, tier):
    found = tier_verdicts(report(servers=servers, tier=1))[""]
    assert (found.passed, found.total, found.tier) == (passed, 67, tier)
    assert "server half" in found.sentence


@pytest.mark.parametrize(
    ("server", "client", "tier"), [((37, 30), (32, 18), 1), ((37, 30), (22, 18), 2), ((37, 30), (21, 18), None)]
)
def test_each_half_reaches_a_tier_by_itself(server, client, tier):
    scores = {NEW: Score(client[0], 32), OLD: Score(client[1], 18)}
    judged = Server("client", "http", official=scores, role="client")
    whole = tier_verdicts(report(servers=[scored("server", *server), judged], tier=1))[""]
    assert (whole.passed, whole.total, whole.tier) == (67 + sum(client), 117, tier)
    assert "repository health" in whole.sentence
    half = tier_verdicts(report(servers=[judged], tier=1))[""]
    assert (half.total, half.tier, "client half" in half.sentence) == (50, tier, True)


def test_without_a_tier_each_server_has_its_own_score():
    run = report(servers=[scored("a", new=37), scored("b", old=30), Server("plain", "http")])
    assert "" not in tier_verdicts(run)
    assert {name: score.passed for name, score in tier_verdicts(run).items()} == {"a": 37, "b": 30}


@pytest.mark.parametrize(
    ("run", "message", "color"),
    [
        (report(PASS, result(outcome="untested")), "1 passed", badges.GREEN),
        (report(PASS, result(outcome="warned")), "1 passed, 1 warned", badges.GREEN),
        (report(*[PASS] * 999, result()), "1 failed, 99% passed", badges.RED),
        (report(PASS, result(known="Excused")), "1 failed, 50% passed", badges.RED),
        (report(PASS, result("setup/start", "error", revision="")), "error", badges.RED),
        (report(PASS, result(hurts=Hurts.INVALID_CLIENTS)), "1 failed, 50% passed", badges.AMBER),
        (report(PASS, result(hurts=Hurts.INVALID_SERVERS)), "1 failed, 50% passed", badges.AMBER),
        (report(result(hurts=Hurts.INVALID_CLIENTS), result(hurts=Hurts.SECURITY)), "2 failed, 0% passed", badges.RED),
        (report(result(hurts=Hurts.INVALID_CLIENTS), result(outcome="error")), "1 failed, 0% passed", badges.RED),
        (report(PASS, servers=[used(Usage("tool", "a"))]), "1 passed, 0 of 1 tool called", badges.GREEN),
        (report(PASS, partial="narrowed by -k"), "partial run", badges.GREY),
        (report(result(outcome="skipped")), "nothing passed", badges.GREY),
        (report(PASS, result(outcome="untested", server="other")), "nothing passed", badges.GREY),
        (
            report(PASS, servers=[used(Usage("tool", "a", 3), Usage("prompt", "p", 1, 1))]),
            "no tool call succeeded, 1 of 1 tool called",
            badges.AMBER,
        ),
    ],
)
def test_the_badge_is_green_only_for_a_whole_clean_run(run, message, color):
    assert badges.conformance(run) == badges.Badge(f"MCP {NEW}", message, color)


@pytest.mark.parametrize(
    ("results", "partial", "color"),
    [
        ([PASS], "", badges.GREEN),
        ([PASS, result("extensions/cancel", extension=True)], "", badges.GREEN),
        ([PASS, result()], "", badges.AMBER),
        ([PASS], "interrupted", badges.GREY),
    ],
)
def test_the_tier_badge(results, partial, color):
    run = report(*results, servers=[scored("shop", 37, 30)], tier=1, partial=partial)
    assert badges.tiers(run)[""].color == color


def test_text_stays_text_in_a_badge():
    svg = ElementTree.fromstring(badges.conformance(awkward()).svg())
    assert {element.tag.partition("}")[2] for element in svg.iter()} == {
        "svg",
        "title",
        "clipPath",
        "g",
        "rect",
        "text",
    }
