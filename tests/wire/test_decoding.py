import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcp_conformance.wire.decoding import MAX_DEPTH, Defect, LimitError, decode
from mcp_conformance.wire.lines import Lines

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
REPLY = b'{"jsonrpc":"2.0","id":1,"result":{}}'
INDENTED = json.dumps(json.loads(REPLY), indent=2).encode()


def soup(*pieces):
    return st.lists(st.sampled_from(pieces) | st.binary(max_size=3), max_size=14).map(b"".join)


def read(output):
    """The data and defects of what a server wrote to stdout."""
    lines = Lines()
    contents = [content for line in io.BytesIO(output) for content in lines.read(line)]
    return [(each.data, [kind for kind in each.defects if (each, kind) not in lines.withdrawn]) for each in contents]


@seeded
@given(soup(REPLY, INDENTED, b"\n", b"\r\n", b"{", b"}", b"log", "語\u2028".encode()))
def test_a_message_on_its_own_line_is_read_whatever_came_before(junk):
    assert read(junk + b"\nlog\n" + REPLY + b"\n")[-1] == (json.loads(REPLY), [])


@seeded
@given(st.lists(st.text(), max_size=5))
def test_valid_lines_come_back_whole_and_without_defects(texts):
    messages = [{"jsonrpc": "2.0", "id": text, "result": {}} for text in texts]
    output = "".join(json.dumps(data, ensure_ascii=False) + "\n" for data in messages).encode()
    assert read(output) == [(data, []) for data in messages]


@pytest.mark.parametrize(
    ("data", "defects"),
    [
        (REPLY + b"\r\n", []),
        (REPLY, [Defect.FRAMING]),
        (INDENTED + b"\n", [Defect.FRAMING]),
        (b"..." + REPLY + b"\n", [Defect.JUNK]),
        (b"\xef\xbb\xbf" + REPLY + b"\n", [Defect.JSON]),
        (REPLY.replace(b"{}", b'{"a":NaN}') + b"\n", [Defect.JSON]),
        (REPLY.replace(b"{}", b'{"a":"\xe9"}') + b"\n", [Defect.ENCODING]),
    ],
)
def test_a_message_is_recovered_and_its_defect_noted_once(data, defects):
    contents = read(data)
    assert [message["id"] for message, _ in contents if message] == [1]
    assert [defect for _, found in contents for defect in found] == defects


@pytest.mark.parametrize("data", [b'{"level":"info"}', b'{"id":"req_1","error":"denied"}', b"[]", b"42"])
def test_other_json_is_no_message(data):
    assert [(message.data, list(message.defects)) for message in decode(data)] == [({}, [Defect.JUNK])]


def test_only_real_nesting_meets_the_limit():
    brackets = b"[" * (MAX_DEPTH + 1)
    assert decode(REPLY.replace(b"{}", b'"%s"' % brackets))[0].data
    with pytest.raises(LimitError):
        decode(brackets)


@pytest.mark.parametrize("text", ["", "\\", '"', '\\"', "\\\\", "]", '"]"'])
def test_escapes_hide_neither_strings_nor_nesting(text):
    brackets = "[" * (MAX_DEPTH + 1)
    assert decode(json.dumps({"jsonrpc": "2.0", "result": [text, text + brackets]}).encode())[0].data
    with pytest.raises(LimitError):
        decode(f"[{json.dumps(text)},{brackets}".encode())


def test_a_repeated_key_in_a_batch_is_noted_once():
    twice = REPLY.replace(b"{}", b'{"a":1,"a":2}')
    assert [content.repeated_keys for content in decode(b"[%s,%s]" % (REPLY, twice))] == [("a",), ()]


def test_deep_nesting_behind_a_stray_quote_is_junk():
    [message] = Lines().read(b'log "{"jsonrpc":' + b"[" * 100_000 + b"\n")
    assert Defect.JUNK in message.defects


def test_junk_that_never_becomes_a_message_is_not_read_again_for_each_line(monkeypatch):
    sizes = []
    monkeypatch.setattr("mcp_conformance.wire.lines.decode", lambda raw: sizes.append(len(raw)) or decode(raw))
    output = b'{"a":[\n' + b",{}\n" * 2_000
    assert len(read(output)) == 2_001
    assert sum(sizes) < 25 * len(output)
