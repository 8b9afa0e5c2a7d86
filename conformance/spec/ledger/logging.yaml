logging.capability:
  says: A server that sends log notifications declares the logging capability.
  fix: Add logging to the server's capabilities, or stop sending notifications/message.
  binds:
    2024-11-05..: MUST server/utilities/logging#capabilities

logging.message:
  says: A log notification has data and one of the eight syslog levels.
  fix: Use the levels from debug to emergency, spelled in full and in lower case, and include data.
  binds:
    2024-11-05..2025-03-26: MUST basic#schema
    2025-06-18..: MUST schema#loggingmessagenotification

logging.set-level:
  says: A server that declares logging accepts logging/setLevel with each level.
  fix: Implement logging/setLevel with an empty result, or drop the capability.
  binds:
    2024-11-05..2025-11-25: MUST basic/lifecycle#capability-negotiation

logging.level-accepted:
  says: A request that sets one of the eight log levels is served like any other.
  fix: Accept each level in io.modelcontextprotocol/logLevel; you need not send logs.
  binds:
    2026-07-28..: ADVICE server/utilities/logging#per-request-log-level

logging.level-respected:
  says: No log notification is below the level that the client asked for.
  fix: Compare each message's severity with the requested level before you send it.
  binds:
    2024-11-05..2025-11-25: ADVICE server/utilities/logging#setting-log-level
    2026-07-28..: ADVICE server/utilities/logging#per-request-log-level

logging.invalid-level:
  says: An unknown log level is refused with -32602.
  fix: Check the level against the eight names, and answer others with error code -32602.
  binds:
    2024-11-05..: SHOULD server/utilities/logging#error-handling

logging.opt-in:
  says: A request that sets no log level gets no log notification.
  fix: Send notifications/message only when that request's _meta has io.modelcontextprotocol/logLevel.
  binds:
    2026-07-28..: MUST server/utilities/logging#per-request-log-level

logging.request-scoped:
  says: Log notifications travel with the request that asked for them, ahead of its response.
  fix: Send logs on that request's own stream, never on a subscription or after the response.
  binds:
    2026-07-28..: MUST server/utilities/logging#per-request-log-level

logging.no-secrets:
  says: Log notifications hold no credentials, personal data or details that help an attacker.
  fix: Redact tokens, keys and personal data before logging.
  binds:
    2024-11-05..: MUST server/utilities/logging#security

logging.housekeeping:
  says: Logs are rate limited, checked and guarded, with useful context and consistent logger names.
  binds:
    2024-11-05..: SHOULD server/utilities/logging#implementation-considerations
  unseen: No rate or measure of quality is set.
