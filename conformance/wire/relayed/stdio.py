"""Splits a stdio process into one connection for each era, since a host may try one and then fall back to the other."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from mcp_conformance.spec.revisions import HANDSHAKE
from mcp_conformance.wire.records import Closed, Opened, Received, Record, Sent
from mcp_conformance.wire.relayed.outline import Outline, outline


def by_era(records: list[Record], next_number: Callable[[], int]) -> Iterator[Record]:
    """What belongs to no request, such as stderr, goes to the era in which the host went on."""
    sent = [record for record in records if isinstance(record, Sent)]
    outlines = [outline(record.body) for record in sent]
    joined = not isinstance(records[0], Opened) or any(record.call != 1 for record in sent[:1])
    eras = _eras(outlines)
    numbers = {era: next_number() for era in dict.fromkeys(eras or [""])}
    for era, number in numbers.items():
        yield Opened(connection=number, time=records[0].time, transport="stdio", revision=era, joined=joined)
    requests, asked = zip(outlines, eras, strict=True), dict[str, str]()
    for record in records:
        era = eras[-1] if eras else ""
        if isinstance(record, Sent):
            message, era = next(requests)
            if message.method and message.id:
                asked[message.id] = era
        elif isinstance(record, Received) and len(numbers) > 1:
            message = outline(b"".join(record.parts))
            if not message.method or message.method.startswith("notifications/"):
                era = asked.get(message.id, era)
        elif isinstance(record, Closed):
            yield from (replace(record, connection=number) for number in numbers.values() if number != numbers[era])
        if not isinstance(record, Opened):
            yield replace(record, connection=numbers[era])


def _eras(messages: list[Outline]) -> list[str]:
    """The revision of each message. One that shows none belongs to the handshake, once that has begun."""
    shown = (message.stateless_revision or message.handshake_revision for message in messages)
    eras, current, handshake = [], next(filter(None, shown), HANDSHAKE[-1]), ""
    for message in messages:
        handshake = handshake or message.handshake_revision
        is_request = bool(message.method and message.id)
        current = message.stateless_revision or (handshake if handshake and is_request else current)
        eras.append(current)
    return eras
