"""The server's notifications, each with what the suite had asked for by the time that it came."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from mcp_conformance.jsondata import Json, Object, as_object, dig, equal
from mcp_conformance.rules.traffic import Traffic, remembered
from mcp_conformance.spec.revisions import META_PREFIX
from mcp_conformance.transports.record import Exchange, Frame, Transcript

CANCELLED = "notifications/cancelled"


@dataclass
class Notice:
    frame: Frame
    transcript: Transcript
    asked: list[Exchange]  # all on its connection that the rule takes an interest in, earlier or later

    @property
    def earlier(self) -> list[Exchange]:
        return [sent for sent in self.asked if sent.order < self.frame.order]

    @property
    def stream(self) -> Exchange | None:
        """What its own HTTP response answers. None on the other transports, where that is only a guess."""
        carrier = self.frame.exchange if self.transcript.transport == "http" else None
        return carrier and (carrier.resumes or carrier)

    def follows(self, reply: Frame | None) -> bool:
        """Whether it was surely sent after the reply. Separate HTTP streams have no order between them."""
        if not reply or self.frame.order < reply.order:
            return False
        return not self.stream or self.frame.exchange is reply.exchange or self.stream.order > reply.order


def notices(
    traffic: Traffic, methods: Iterable[str], interest: Callable[[Exchange], object] = lambda sent: False
) -> list[Notice]:
    found = []
    for transcript, frames in _notifications(traffic).items():
        if wanted := [frame for frame in frames if frame.method in methods]:
            asked = list(filter(interest, transcript.exchanges))
            found += [Notice(frame, transcript, asked) for frame in wanted]
    return found


@remembered
def _notifications(traffic: Traffic) -> dict[Transcript, list[Frame]]:
    found = {}
    for transcript in traffic.transcripts:
        frames = _stateless_frames(transcript, traffic) if traffic.lane.stateless else transcript.frames
        found[transcript] = [frame for frame in frames if frame.is_notification]
    return found


def _stateless_frames(transcript: Transcript, traffic: Traffic) -> Iterator[Frame]:
    """Leaves out what a server of both eras may have sent under the older rules."""
    if transcript.transport == "http":
        yield from (frame for frame in transcript.frames if frame.exchange and _is_stateless(frame.exchange))
        return
    undecided = traffic.lane.facts["handshakes"]
    for frame in transcript.frames:
        if (sent := frame.answers) and sent.result is not None:
            if sent.method == "initialize":
                return
            undecided = undecided and not _is_stateless(sent)
        if not undecided or subscription_id(frame) is not None:
            yield frame


def _is_stateless(exchange: Exchange) -> bool:
    return bool(exchange.meta("protocolVersion") == exchange.transcript.revision)


def subscription_id(frame: Frame) -> Json:
    return dig(frame.params, "_meta", META_PREFIX + "subscriptionId")


def declared(transcript: Transcript, traffic: Traffic) -> Object | None:
    """The server's capabilities on that connection; None where it never stated any."""
    introduction = transcript.handshake.result if transcript.handshake else traffic.lane.introduction
    capabilities = dig(introduction, "capabilities")
    return None if capabilities is None else as_object(capabilities)


@dataclass
class Cancellation:
    """A request that the suite cancelled with a notification while it was open."""

    request: Exchange
    notice: Exchange
    taken_in: Frame | None  # the first reply to a later request, which shows that the server has read the notice


def cancellations(transcript: Transcript) -> list[Cancellation]:
    found = []
    exchanges = transcript.exchanges
    for index, notice in enumerate(exchanges):
        if notice.method != CANCELLED or not notice.lawful:
            continue
        wanted = notice.params.get("requestId")
        request = next((sent for sent in exchanges[index::-1] if sent.is_request and equal(sent.id, wanted)), None)
        if request and not (request.reply and request.reply.order < notice.order):
            later = (sent.reply for sent in exchanges[index:] if sent.is_request and sent.reply)
            found.append(Cancellation(request, notice, next(later, None)))
    return found
