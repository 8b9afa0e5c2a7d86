"""A list is judged each time that it is read, unless it changed during the reading."""

import pytest

from tests.judging import FINDINGS
from tests.recorder.conversations import Conversation
from tests.recorder.relaying import judge_recording

KEYS = {"tools/list": "tools", "prompts/list": "prompts", "resources/list": "resources"}
TEXT = {"content": [{"type": "text", "text": "done"}]}
VIEW = "text/html;profile=mcp-app"


@pytest.fixture
def talk():
    talk = Conversation()
    talk.server_capabilities = {kind: {"listChanged": True} for kind in KEYS.values()}
    talk.handshake()
    for method in KEYS:
        read(talk, method, [item(method, "a")])
    return talk


def item(method, name, **members):
    own = {"tools/list": {"inputSchema": {"type": "object"}}, "resources/list": {"uri": f"test://{name}"}}
    return {"name": name} | own.get(method, {}) | members


def read(talk, method, items, cursor=None, **members):
    talk.request(method, {"cursor": cursor} if cursor else {}, {KEYS[method]: items} | members)


def refuse(talk, method, **params):
    call, identifier = talk.ask(method, params)
    talk.answer(call, {"id": identifier, "error": {"code": -32602, "message": "No"}})


def read_resource(talk, uri, text, **members):
    talk.request("resources/read", {"uri": uri}, {"contents": [{"uri": uri, "text": text} | members]})


def announce(talk):
    talk.answer(None, {"method": "notifications/resources/list_changed"})


def write(talk):
    talk.call("a", {}, TEXT)


def write_with_a_new_tool(talk):
    talk.call("new", {}, TEXT)


def found(talk, folder):
    results, _ = judge_recording(talk.save(folder))
    return {each.id: each.message for each in results if each.outcome in FINDINGS and not each.explained_by}


@pytest.mark.parametrize(
    ("method", "check"),
    [
        ("tools/list", "tool-schemas/name-unique"),
        ("prompts/list", "prompts/unique-names"),
        ("resources/list", "resources/unique-uris"),
    ],
)
def test_a_name_that_is_listed_twice_is_one_finding(talk, tmp_path, method, check):
    for _ in range(3):
        read(talk, method, [item(method, "b"), item(method, "b", description="Another")])
    [(identifier, message)] = found(talk, tmp_path).items()
    assert identifier == check
    assert "b: " in message
    assert "\n" not in message


@pytest.mark.parametrize(
    ("method", "members", "check"),
    [
        ("prompts/list", {"arguments": [{"name": "x"}, {"name": "x"}]}, "prompts/unique-names"),
        ("resources/list", {"mimeType": "text"}, "resources/mime-type"),
        ("resources/list", {"size": -1}, "resources/size"),
    ],
)
def test_an_item_that_changes_is_judged_again(talk, tmp_path, method, members, check):
    read(talk, method, [item(method, "a", **members)])
    read(talk, method, [item(method, "a")])
    assert list(found(talk, tmp_path)) == [check]


def test_items_that_change_are_not_listed_twice(talk, tmp_path):
    for method in KEYS:
        read(talk, method, [item(method, "a", description="New")])
    assert found(talk, tmp_path) == {}


def overlap(talk):
    read(talk, "resources/list", [item("resources/list", "a"), item("resources/list", "b")], "two")


def refusal(talk):
    refuse(talk, "resources/list", cursor="two")


def loop(talk):
    read(talk, "resources/list", [], "two", nextCursor="two")


@pytest.mark.parametrize("change", [None, announce, write, write_with_a_new_tool])
@pytest.mark.parametrize(
    ("second_page", "check"),
    [(overlap, "pagination/no-duplicates"), (refusal, "pagination/cursor-accepted"), (loop, "pagination/terminates")],
)
def test_pages_must_fit_together_unless_the_list_changed(talk, tmp_path, second_page, check, change):
    read(talk, "resources/list", [item("resources/list", "a")], nextCursor="two")
    if change:
        change(talk)
    second_page(talk)
    assert list(found(talk, tmp_path)) == ([] if change else [check])


def test_a_size_is_compared_with_what_was_read_after_it(talk, tmp_path):
    for size, text in [(2, "ab"), (3, "aé")]:
        read(talk, "resources/list", [item("resources/list", "b", size=size)])
        read_resource(talk, "test://b", text)
    assert found(talk, tmp_path) == {}
    read(talk, "resources/list", [item("resources/list", "b", size=4)])
    read_resource(talk, "test://b", "abcé")
    assert "counts characters" in found(talk, tmp_path)["resources/size"]


@pytest.mark.parametrize("change", [None, announce, write])
def test_a_resource_that_is_listed_later_can_be_read(talk, tmp_path, change):
    read(talk, "resources/list", [item("resources/list", "b")])
    if change:
        change(talk)
    refuse(talk, "resources/read", uri="test://b")
    assert list(found(talk, tmp_path)) == ([] if change else ["resources/listed-readable"])


def test_a_resource_need_not_be_readable_before_it_is_listed(talk, tmp_path):
    refuse(talk, "resources/read", uri="test://b")
    read(talk, "resources/list", [item("resources/list", "b")])
    assert found(talk, tmp_path) == {}


def test_the_results_of_a_tool_that_is_listed_later_are_judged(talk, tmp_path):
    read(talk, "tools/list", [item("tools/list", "b")])
    talk.call("b", {}, {"content": [{"type": "text", "text": "a" * 100_001}]})
    assert list(found(talk, tmp_path)) == ["tools/result-size"]


def test_a_view_is_judged_each_time_that_it_is_read(talk, tmp_path):
    read(talk, "resources/list", [item("resources/list", "b", uri="ui://b", mimeType=VIEW)])
    for media_type in ("text/html", VIEW):
        read_resource(talk, "ui://b", "<p>", mimeType=media_type)
    assert list(found(talk, tmp_path)) == ["extensions/apps-view-content"]


@pytest.mark.parametrize(("statuses", "expected"), [([400], ["sessions/get"]), ([200, 409], [])])
def test_the_first_get_of_each_session_is_judged(tmp_path, statuses, expected):
    records = []
    for session, own in [("first-" + "a" * 20, [405]), ("other-" + "b" * 20, statuses)]:
        talk = Conversation(records, http=True)
        talk.handshake(session)
        for status in own:
            get = talk.send(b"", "GET")
            if status == 200:
                talk.stream(get)
            else:
                talk.answer(get, status=status)
        talk.request("ping", {}, {})
    assert list(found(talk, tmp_path)) == expected
