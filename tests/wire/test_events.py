import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcp_conformance.wire.events import Event, Events, retry_seconds


def parse(*chunks):
    events = Events()
    return [event for chunk in chunks for event in events.feed(chunk)] + list(events.finish())


@pytest.mark.parametrize(
    ("stream", "expected"),
    [
        (b"data: a\ndata:b\ndata\n\n", [Event(parts=(b"a\nb\n",))]),
        (b"data:  two spaces\r\rdata: b\r\n\r\n", [Event(parts=(b" two spaces",)), Event(parts=(b"b",))]),
        (b"\xef\xbb\xbfevent: e\nid: 1\nretry: 5\ndata:\n\n", [Event("e", (b"",), "1", "5")]),
        (b": only a comment\n\n\n", []),
        ("data: a\u2028b\x0cc\n\n".encode(), [Event(parts=("a\u2028b\x0cc".encode(),))]),
        (b"id: a\0b\nData: x\n\n", [Event(strays=(b"id: a\0b", b"Data: x"))]),
        (b"data: cut off\n", [Event(parts=(b"cut off",), finished=False)]),
    ],
)
def test_a_stream_is_read_as_a_browser_reads_it(stream, expected):
    assert parse(stream) == expected


PIECES = st.sampled_from([b"\n", b"\r", b"\r\n", b"data:", b"id: ", b":", b" ", b"x", b"\xef\xbb\xbf"])


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(PIECES, max_size=30).map(b"".join))
def test_where_the_network_cuts_it_makes_no_difference(stream):
    assert parse(*(bytes([byte]) for byte in stream)) == parse(stream)


def test_only_the_event_in_hand_counts_towards_the_size_limit():
    events = Events()
    list(events.feed(b"data: done\n\n" + b": keep-alive\n" * 100 + b"data: ab"))
    assert events.unfinished_size == len(b"data: ab")


@pytest.mark.parametrize(("field", "seconds"), [("1500", 1.5), ("0", 0), ("1.5", None), ("-1", None), (None, None)])
def test_retry_is_whole_milliseconds(field, seconds):
    assert retry_seconds(Event(retry=field)) == seconds
