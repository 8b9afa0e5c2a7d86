import os

from mcp_conformance.reference.protocol import LOG_LEVEL
from tests.planted.harness import DROP, notification, valid_variant

LOG = "notifications/message"
SESSION, STATELESS = "2025-11-25", "2026-07-28"


@valid_variant(revision=SESSION)
@valid_variant(revision=STATELESS)
def declares_logging_and_never_logs(server):
    server.on_send(LOG)(lambda message: DROP)


@valid_variant(revision=STATELESS)
def neither_declares_logging_nor_reads_levels(server):
    del server.capabilities["logging"]
    server.on_request()(lambda request: request.meta.pop(LOG_LEVEL, None) and None)


@valid_variant(
    revision=STATELESS, headers={"X-Api-Key": "plain-words-that-look-harmless", "X-Region": "europe-west-north"}
)
def logs_redacted_secrets_and_plain_settings(server):
    data = {"api_key": "sk-abc12...", "password": "********", "token": "${API_TOKEN}", "region": "europe-west-north"}
    server.on_send(LOG)(lambda message: message["params"].update(data=data, logger="auth"))


@valid_variant(revision=SESSION)
def confirms_a_new_level_with_a_log_at_the_old_one(server):
    @server.on_request("logging/setLevel")
    def _(request):
        request.emit(notification(LOG, {"level": request.session.log_level, "data": "The level changes"}))


@valid_variant(revision=STATELESS, transport="stdio")
def logs_its_settings(server):
    settings = [value for name, value in os.environ.items() if name.startswith("NOTES_")]
    server.on_send(LOG)(lambda message: message["params"].update(data=settings))
