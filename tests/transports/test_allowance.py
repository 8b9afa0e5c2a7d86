import pytest

from mcp_conformance.transports.limits import TrafficLimits
from mcp_conformance.wire import messages
from mcp_conformance.wire.conversation import Call, Connection


def test_a_large_result_that_repeats_is_kept_once():
    limits, connection = TrafficLimits(), Connection("stdio", "2025-11-25")
    results = []
    for number, word in enumerate(["a", "a", "b"]):
        [message] = messages.decode(
            b'{"jsonrpc": "2.0", "id": %d, "result": {"text": "%s"}}' % (number, word.encode() * 60_000)
        )
        limits.fold(message, Call(connection, b"", {"id": number, "method": "tools/list"}))
        results.append((message.data["result"], len(message.raw) > 60_000))
    assert results[1][0] is results[0][0]
    assert [whole for _, whole in results] == [True, False, True]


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
    limits = TrafficLimits()
    for number, letter in [(b"7", b"a"), (b"100", b"a"), (b"101", b"b"), (b"7", b"b")]:
        raw = form.replace(b"TEXT", letter * 5_000).replace(b"NUMBER", number)
        [message], [parsed] = limits.decode(raw), messages.decode(raw)
        assert (message.data, message.flaws, message.repeated_keys) == (
            parsed.data,
            parsed.flaws,
            parsed.repeated_keys,
        )
