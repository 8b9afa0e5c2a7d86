"""A reply as scenarios see it: what `expect` matches and `save` keeps."""

from mcp_conformance.jsondata import Object, dig
from mcp_conformance.servers.driver.answers import retry_params
from mcp_conformance.wire.conversation import Call, Message
from mcp_conformance.wire.events import Event
from mcp_conformance.wire.listings import LISTS, Listing

HTTP_KEYS = ("status", "headers", "body", "events")


def of_messages(messages: list[Message]) -> Object:
    return {
        "messages": [message.data for message in messages if message.data],
        "responses": [message.data for message in messages if message.is_response],
        "notifications": [message.data for message in messages if message.is_notification],
        "requests": [message.data for message in messages if message.is_request],
        "progress": [message.params for message in messages if message.method == "notifications/progress"],
        "logs": [message.params for message in messages if message.method == "notifications/message"],
    }


SILENCE: Object = of_messages([]) | {"answered": False}


def of_call(call: Call, messages: list[Message], answers: Object) -> Object:
    view = of_messages(messages) | {"sent": call.data, "answered": bool(call.reply), "ended": bool(call.end)}
    if call.reply:
        message = call.reply.data
        # A null beside the real outcome is for a rule to report, once.
        view |= {key: message[key] for key in ("result", "error") if message.get(key) is not None}
        view |= {"id": message["id"]} if "id" in message else {}
    if call.asks or dig(call.result, "inputRequests"):  # the second for a task
        view["retry"] = retry_params(call, answers)
    if (http := call.http) and http.status:
        view |= {"status": http.status, "headers": http.headers}
        view["events"] = [_of_event(event) for event in http.events]
        if call.end and not http.streamed and not call.reply:
            view["body"] = http.document
    return view


def _of_event(event: Event) -> Object:
    fields = {"event": event.name, "id": event.id, "retry": event.retry}
    return {name: value for name, value in fields.items() if value is not None}


def of_listing(listing: Listing) -> Object:
    last = listing.pages[-1]
    view = of_call(last, last.received, {}) | {"pages": [page.result for page in listing.pages]}
    if listing.complete and listing.method in LISTS:
        view |= {"items": listing.items, "names": listing.names}
    return view
