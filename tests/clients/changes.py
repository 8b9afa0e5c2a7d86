"""Parts that several planted clients are made of."""

from mcp_conformance.reference.client.protocol import PREFIX, ClientError


def with_meta(message, **members):
    return {**message, "params": {**message["params"], "_meta": message["params"].get("_meta", {}) | members}}


def without_meta(message, name):
    message["params"]["_meta"].pop(PREFIX + name)
    return message


def without(mapping, *keys):
    return {key: value for key, value in mapping.items() if key not in keys}


def refuse_if(condition):
    if condition:
        raise ClientError("unexpected message")


def declaring(**capabilities):
    """For `Client.connect`."""

    def connect(original, revision):
        original.__self__.capabilities = capabilities
        return original(revision)

    return connect


def answering(method, answer):
    """For `Client.answer`."""
    return lambda original, request: answer if request["method"] == method else original(request)


def responding(change):
    """For the transport's `send`: `change` gives what is sent in place of a response, or None."""

    def send(original, message):
        if changed := message if "method" in message else change(message):
            original(changed)

    return send
