"""A reply as scenarios see it: what `expect` matches and `save` keeps."""

from mcp_conformance.client.answers import retry_params
from mcp_conformance.client.listings import LISTS, Listing
from mcp_conformance.jsondata import Object
from mcp_conformance.transports.record import Exchange, Frame

HTTP_KEYS = ("status", "headers", "body", "events")


def of_frames(frames: list[Frame]) -> Object:
    return {
        "messages": [frame.message for frame in frames if frame.message],
        "responses": [frame.message for frame in frames if frame.is_response],
        "notifications": [frame.message for frame in frames if frame.is_notification],
        "requests": [frame.message for frame in frames if frame.is_request],
        "progress": [frame.params for frame in frames if frame.method == "notifications/progress"],
        "logs": [frame.params for frame in frames if frame.method == "notifications/message"],
    }


SILENCE: Object = of_frames([]) | {"answered": False}


def of_exchange(exchange: Exchange, frames: list[Frame], answers: Object) -> Object:
    view = of_frames(frames) | {"sent": exchange.message, "answered": bool(exchange.reply), "ended": bool(exchange.end)}
    if exchange.reply:
        message = exchange.reply.message
        # A null beside the real outcome is for a rule to report, once.
        view |= {key: message[key] for key in ("result", "error") if message.get(key) is not None}
        view |= {"id": message["id"]} if "id" in message else {}
    if exchange.asks:
        view["retry"] = retry_params(exchange, answers)
    if (http := exchange.http) and http.status:
        view |= {"status": http.status, "headers": http.headers}
        view["events"] = [
            {name: value for name, value in fields.items() if value is not None}
            for fields in ({"event": event.name, "id": event.id, "retry": event.retry} for event in http.events)
        ]
        if exchange.end and not http.streamed and not exchange.reply:
            view["body"] = http.document
    return view


def of_listing(listing: Listing) -> Object:
    last = listing.pages[-1]
    view = of_exchange(last, last.frames, {}) | {"pages": [page.result for page in listing.pages]}
    if listing.complete and listing.method in LISTS:
        view |= {"items": listing.items, "names": listing.names}
    return view
