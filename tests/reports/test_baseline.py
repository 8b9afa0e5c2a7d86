from pathlib import Path

import pytest

from mcp_conformance.errors import InputError
from mcp_conformance.reports.baseline import Baseline, Scope
from tests.reports.samples import AWKWARD, NEW, OLD, result

TEXT = """\
# Ours.
format: 1
known:
  # Waiting for the SDK.
  - check: errors/unknown-method
    revision: 2026-07-28
    reason: An SDK bug  # reported
  # Generated tools.
  - check: tools/valid
    offenders: [tool a, tool b]
    reason: Generated
  - {check: streams/order, flaky: true, transport: http, server: shop}
"""
CHECKS = ["errors/unknown-method", "tools/valid", "streams/order"]
OFFICIAL = "server:\n  - ping\n  - tasks-lifecycle\n  - caching:ttl\n  - caching:scope\nclient: [auth]\n"


def baseline(text=TEXT):
    return Baseline(Path("known.yaml"), text)


def update(path, results, **keywords):
    Baseline.load(path).update(results, **keywords)


@pytest.fixture
def path(tmp_path):
    (tmp_path / "known.yaml").write_text(TEXT)
    return tmp_path / "known.yaml"


@pytest.mark.parametrize(
    ("found", "reason"),
    [
        (result(), "An SDK bug"),
        (result(outcome="warned", offenders=["any"]), "An SDK bug"),
        (result(outcome="error"), None),
        (result(outcome="passed"), None),
        (result(revision=OLD), None),
        (result("tools/valid", offenders=["tool b"]), "Generated"),
        (result("tools/valid", offenders=["tool b", "tool c"]), None),
        (result("tools/valid"), None),
        (result("streams/order", transport="http"), "No reason given"),
        (result("streams/order"), None),
        (result("streams/order", transport="http", server="other"), None),
    ],
)
def test_what_is_excused(found, reason):
    assert baseline().excuse(found) == reason


@pytest.mark.parametrize(
    ("results", "stale_lines"),
    [
        ([], []),
        ([result(outcome="passed")], [5]),
        *(([result(outcome=outcome)], []) for outcome in ("failed", "warned", "untested", "skipped", "error")),
        ([result(outcome="passed"), result(server="other")], []),
        ([result("streams/order", "passed", transport="http")], []),
        ([result("tools/valid", offenders=["tool a"])], []),
        ([result("tools/valid", offenders=["tool c"])], [9]),
    ],
)
def test_what_is_stale(results, stale_lines):
    complaints = baseline().complaints(results, CHECKS, strict=False)
    assert [int(complaint.split(":")[1]) for complaint in complaints] == stale_lines


def test_strict_also_names_an_offender_that_was_fixed():
    [complaint] = baseline().complaints([result("tools/valid", offenders=["tool a"])], CHECKS, strict=True)
    assert "tool b" in complaint


def test_an_unknown_check_gets_the_nearest():
    assert baseline(TEXT.replace("tools/valid", "tools/vaild")).complaints([], CHECKS) == [
        "known.yaml:9: tools/vaild is not a known check; did you mean 'tools/valid'?"
    ]


def test_the_official_file(path):
    official = baseline(OFFICIAL)
    assert official.excuse(result("official/ping"))
    assert official.excuse(result("official/caching", offenders=["ttl", "scope"]))
    assert official.excuse(result("official/caching", offenders=["ttl", "wire-schema-valid"])) is None
    assert official.complaints([result()], CHECKS) == []
    tier_run = [result("official/ping", "passed"), result("official/caching", offenders=["ttl"])]
    [complaint] = official.complaints(tier_run, ["official/ping", "official/caching"], strict=True)
    assert complaint.startswith("known.yaml:2: official/ping no longer fails")
    path.write_text(OFFICIAL)
    with pytest.raises(InputError, match="only read"):
        update(path, tier_run)
    assert path.read_text() == OFFICIAL


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("- a/b", ":1: a baseline is a mapping"),
        ("known: []", "add that line"),
        ("format: 2", "found 2"),
        ("format: 1\nknown: a/b", ":2: 'known' must be a list"),
        ("format: 1\nknown:\n- a/b", ":3: an entry names its check"),
        (TEXT.replace("revision:", "revison:"), ":6: .*did you mean 'revision'"),
        (TEXT.replace(NEW, "2026-7-28"), ":5: unknown revision"),
        (TEXT.replace("[tool a, tool b]", "[]"), ":9: 'offenders'"),
        (TEXT.replace("true", "no"), ":12: 'flaky'"),
        (TEXT.replace("Generated\n", "12\n"), ":9: 'reason' must be text"),
        ("server:\n- caching: ttl", ":2: .*no space"),
    ],
)
def test_a_wrong_file_is_refused_with_its_line(text, cause):
    with pytest.raises(InputError, match=cause):
        baseline(text)


def test_a_file_as_people_save_it(path):
    path.write_text(TEXT.replace("check:", "Check:").replace("http", "HTTP"), encoding="utf-8-sig", newline="\r\n")
    assert Baseline.load(path).entries == baseline().entries


def test_a_missing_file(tmp_path):
    assert Baseline.load(tmp_path / "none", missing_ok=True).entries == []
    with pytest.raises(InputError, match="--mcp-update-baseline"):
        Baseline.load(tmp_path / "none", missing_ok=False)


def test_an_update_changes_only_what_changed(path):
    update(path, [result("tools/valid", offenders=["tool a", "tool c"]), result("a/b", "warned"), result("c", "error")])
    narrowed = TEXT.replace(
        "offenders: [tool a, tool b]\n    reason: Generated", "reason: Generated\n    offenders:\n      - tool a"
    )
    added = f"  - check: tools/valid\n    revision: {NEW}\n    transport: stdio\n    server: shop\n"
    added += "    reason: No reason given\n"
    assert path.read_text() == narrowed + added + "    offenders:\n      - tool c\n"


def test_a_stale_entry_goes_with_its_comment(path):
    update(path, [result(outcome="passed")])
    lines = TEXT.splitlines()
    assert path.read_text().splitlines() == lines[:3] + lines[7:]


@pytest.mark.parametrize(
    "text", ["", "format: 1\nknown: [{check: kept}]", "known:\n- check: kept\nformat: 1", "format: 1\nknown: []"]
)
def test_an_updated_file_excuses_the_run_that_made_it(text, path):
    path.write_text("# Mine.\n" + text)
    results = [result(server=AWKWARD, offenders=[AWKWARD, "true", "1e3", "a: b #c"]), result("a/b", "warned")]
    update(path, results, strict=True)
    updated = Baseline.load(path)
    assert all(map(updated.excuse, results))
    assert updated.complaints(results, ["kept", "a/b", *CHECKS], strict=True) == []
    assert updated.text.startswith("# Mine.")
    assert ("kept" in updated.text) == ("kept" in text)
    update(path, results, strict=True)
    assert Baseline.load(path).text == updated.text


def test_entries_belong_to_their_server(path):
    path.write_text("")
    update(path, [result(server="a")])
    path.write_text(path.read_text().replace("No reason given", "Mine"))
    assert Baseline.load(path).excuse(result(server="b")) is None
    update(path, [result(server="b", outcome="passed"), result("a/b", server="b")])
    assert [(each.server, each.reason) for each in Baseline.load(path).entries] == [
        ("a", "Mine"),
        ("b", "No reason given"),
    ]


def test_a_loopback_server_keeps_its_entries_on_another_port(path):
    def introduced(**names):
        known = Baseline.load(path)
        for port, name in names.items():
            known.introduce(f"127.0.0.1:{port[1:]}/mcp", name)
        return known

    first, second = (result("a/b", server=f"127.0.0.1:{port}/mcp") for port in (1, 2))
    introduced(p1="shop").update([first])
    assert introduced(p2="shop").excuse(second)
    assert introduced(p2="bank").excuse(second) is None
    introduced(p1="twin", p2="twin").update([first])
    assert introduced(p1="twin", p2="twin").excuse(second) is None


@pytest.mark.parametrize(
    ("entry", "scope", "stale"),
    [
        ("{check: a/b}", Scope(), True),
        ("{check: a/b}", Scope(other_servers=True), False),
        ("{check: a/b, server: shop}", Scope(other_servers=True), True),
        ("{check: a/b}, {check: c/d, server: bank}", Scope({"shop": [NEW]}), False),
        ("{check: a/b}", Scope(other_revisions=True), False),
        ("{check: a/b}", Scope({"shop": [NEW, OLD]}, narrowed=True), False),
        ("{check: a/b}", Scope({"shop": [NEW], "bank": [NEW]}, narrowed=True), False),
        (f"{{check: a/b, revision: {NEW}}}", Scope({"shop": [NEW, OLD]}, narrowed=True), True),
        ("{check: a/b, server: shop}", Scope(unreliable={"a/b"}), False),
    ],
)
def test_an_entry_is_stale_only_if_the_run_covered_all_of_it(entry, scope, stale, path):
    path.write_text(text := f"format: 1\nknown: [{entry}]")
    passed = [result("a/b", "passed")]
    assert bool(Baseline.load(path).complaints(passed, ["a/b", "c/d"], scope=scope)) is stale
    update(path, passed, scope=scope)
    assert (path.read_text() != text) is stale


def test_a_no_break_space_is_named_as_the_cause(tmp_path):
    with pytest.raises(InputError, match="line 1 has a no-break space"):
        Baseline(tmp_path / "known.yaml", "format:\xa01\nknown: []\n")


def test_a_known_fault_at_one_place_does_not_excuse_another_in_the_same_item(tmp_path):
    path = tmp_path / "new.yaml"
    one, both = (result("tools/valid", offenders=["tool a at /title", "tool a at /icons"][:count]) for count in (1, 2))
    Baseline.load(path, missing_ok=True).update([one])
    assert Baseline.load(path).excuse(one) is not None
    assert Baseline.load(path).excuse(both) is None


def test_an_offender_without_a_place_covers_every_place():
    found = result("tools/valid", offenders=["tool a at /title", "tool b at /icons"])
    assert baseline().excuse(found) == "Generated"
    assert baseline().complaints([found], CHECKS, strict=True) == []


@pytest.mark.parametrize(
    ("stored", "offender"),
    [
        ('"http://127.0.0.1:8123/.well-known/x"', '"http://127.0.0.1/.well-known/x"'),
        ('"http://[::1]:8123"', '"http://[::1]"'),
        ("Origin: http://localhost.elsewhere.invalid:8123", "Origin: http://localhost.elsewhere.invalid"),
        ("resources/read db://host:5432/a", "resources/read db://host:5432/a"),
    ],
)
def test_a_stored_offender_with_a_port_still_covers_its_finding(path, stored, offender):
    path.write_text(text := f"format: 1\nknown:\n  - {{check: tools/valid, offenders: ['{stored}'], reason: Old}}\n")
    found = result("tools/valid", offenders=[offender])
    assert Baseline.load(path).excuse(found) == "Old"
    assert Baseline.load(path).complaints([found], CHECKS, strict=True) == []
    assert Baseline.load(path).excuse(result("tools/valid", offenders=["resources/read db://host:5433/a"])) is None
    update(path, [found])
    assert path.read_text() == text
