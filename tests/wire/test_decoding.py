import json
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcp_conformance.wire.decoding import MAX_DEPTH, Defect, LimitError, Lines, decode
from mcp_conformance.wire.events import Event, Events

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
REPLY = b'{"jsonrpc":"2.0","id":1,"result":{}}'
INDENTED = json.dumps(json.loads(REPLY), indent=2).encode()
cuts = st.lists(st.integers(0, 300), max_size=12)


def soup(*pieces):
    return st.lists(st.sampled_from(pieces) | st.binary(max_size=3), max_size=14).map(b"".join)


def chunks(data, places):
    return [data[start:end] for start, end in pairwise([0, *sorted(places), max([len(data), *places])])]


def frames_of(parts):
    lines = Lines()
    messages = [message for part in parts for message in lines.feed(part)] + lines.flush(final=True)
    return [(message.raw, message.data, message.flaws) for message in messages]


def events_of(parts):
    events = Events()
    return [event for part in parts for event in events.feed(part)] + list(events.finish())


@seeded
@given(soup(REPLY, INDENTED, b"\n", b"\r\n", b"{", b"}", b"log", "語\u2028".encode()), cuts)
def test_any_chunking_gives_the_same_frames(data, places):
    assert frames_of(chunks(data, places)) == frames_of([data])


@seeded
@given(st.lists(st.text(), max_size=5), cuts)
def test_lawful_lines_come_back_whole_and_without_flaws(texts, places):
    messages = [{"jsonrpc": "2.0", "id": text, "result": {}} for text in texts]
    data = "".join(json.dumps(data, ensure_ascii=False) + "\n" for data in messages).encode()
    assert [message[1:] for message in frames_of(chunks(data, places))] == [(data, {}) for data in messages]


@seeded
@given(soup(b"data: a", b"data", b"id: 1", b"event: x", b": note", b"\n", b"\r", b"\r\n", b"\xef\xbb\xbf"), cuts)
def test_any_chunking_gives_the_same_events(data, places):
    whole = events_of([data])
    assert events_of(chunks(data, places)) == whole
    assert events_of(chunks(data, range(len(data)))) == whole


@pytest.mark.parametrize("end", [b"\n", b"\r", b"\r\n"])
def test_events_are_read_as_a_browser_reads_them(end):
    stream = end.join([b"\xef\xbb\xbfid:7", b": note", b"data:  a", b"data", b"", b"data: cut"])
    assert events_of([stream]) == [Event(id="7", data=b" a\n"), Event(data=b"cut", finished=False)]


@pytest.mark.parametrize(
    ("data", "flaws"),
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
def test_a_message_is_recovered_and_its_flaw_noted_once(data, flaws):
    messages = frames_of([data])
    assert [message["id"] for _, message, _ in messages if message] == [1]
    assert [flaw for _, _, found in messages for flaw in found] == flaws


@pytest.mark.parametrize("data", [b'{"level":"info"}', b'{"id":"req_1","error":"denied"}', b"[]", b"42"])
def test_other_json_is_no_message(data):
    assert [(message.data, list(message.flaws)) for message in decode(data)] == [({}, [Defect.JUNK])]


def test_only_real_nesting_meets_the_limit():
    brackets = b"[" * (MAX_DEPTH + 1)
    assert decode(REPLY.replace(b"{}", b'"%s"' % brackets))[0].message
    with pytest.raises(LimitError):
        decode(brackets)


def test_deep_nesting_behind_a_stray_quote_is_junk():
    [message] = Lines().feed(b'log "{"jsonrpc":' + b"[" * 100_000 + b"\n")
    assert Defect.JUNK in message.flaws


def test_junk_that_never_becomes_a_message_is_not_read_again_for_each_line(monkeypatch):
    sizes = []
    monkeypatch.setattr("mcp_conformance.wire.decoding.decode", lambda raw: sizes.append(len(raw)) or decode(raw))
    output = b'{"a":[\n' + b",{}\n" * 2_000
    assert len(list(Lines().feed(output))) == 2_001
    assert sum(sizes) < 25 * len(output)
