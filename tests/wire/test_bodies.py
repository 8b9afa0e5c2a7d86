import pytest

from mcp_conformance.wire.bodies import Bodies
from mcp_conformance.wire.decoding import decode


def test_a_large_result_that_repeats_is_stored_once_and_stays_whole():
    bodies = Bodies()
    lines = [b'{"jsonrpc":"2.0","id":%d,"result":{"text":"%s"}}' % (number, b"a" * 60_000) for number in (1, 2, 30)]
    assert [bodies.decode(line)[0].raw for line in lines] == lines
    assert bodies.size < 61_000


@pytest.mark.parametrize(
    "form",
    [
        b'{"jsonrpc":"2.0","id":NUMBER,"result":{"id":7,"text":"TEXT"}}',
        b'{"result": {"text": "TEXT", "id": 7}, "jsonrpc": "2.0", "id": NUMBER}',
        b'{"jsonrpc":"2.0","id":7,"result":{"text":"TEXT","id":NUMBER}}',
        b'{"jsonrpc":"2.0","id":NUMBER,"result":{"text":"TEXT"},"id":7}',
        b'{"jsonrpc":"2.0","id":NUMBER,"result":{"text":"TEXT","ratio":NaN}}',
    ],
)
def test_a_message_that_is_not_parsed_again_reads_as_if_it_were(form):
    bodies = Bodies()
    for number, letter in [(b"7", b"a"), (b"100", b"a"), (b"101", b"b"), (b"7", b"b")]:
        raw = form.replace(b"TEXT", letter * 5_000).replace(b"NUMBER", number)
        [stored], [parsed] = bodies.decode(raw), decode(raw)
        assert (stored.data, stored.defects) == (parsed.data, parsed.defects)
        assert stored.repeated_keys == parsed.repeated_keys


def test_results_that_differ_share_a_list_only_if_it_is_the_same():
    bodies = Bodies()
    form = b'{"jsonrpc":"2.0","id":"a","result":{"ttlMs":%d,"tools":[%s,"%s"]}}'
    lines = [form % (ttl, first, b"a" * 5_000) for ttl, first in [(0, b"1"), (5, b"1"), (5, b"true")]]
    first, same, other = (bodies.decode(line)[0].data["result"]["tools"] for line in lines)
    assert same is first
    assert other[0] is True
