# How rules apply to what the recorder relayed. Each entry is a pattern for ids.

# These need something that only a live run has.
live-only:
  - client/authorization/*  # a host reaches its authorization server past the recorder
  - client/basics/within-limits  # the mock's limits
  - prompts/listed-usable  # the suite's own arguments; a host's may simply be wrong
  - resources/templates-readable
  - tools/listed-usable

# These judge each message by itself, and so also hold where the handshake was not recorded.
# A pattern also names the client's rule of the same name.
self-contained:
  - "*/*-shape"
  - errors/*-range
  - errors/concise-message
  - errors/error-*
  - errors/retired-codes
  - http/accept
  - http/content-type
  - http/event-*
  - http/post
  - http/result-status
  - logging/message
  - messages/annotations
  - messages/base64
  - messages/content-type
  - messages/embedded-resource
  - messages/envelope
  - messages/icon-*
  - messages/id-echo
  - messages/last-modified
  - messages/meta-keys
  - messages/mime-type
  - messages/no-batch-sent
  - messages/notification-no-id
  - messages/schema
  - messages/strict-json
  - messages/unique-keys
  - messages/uri
  - messages/utf-8
  - messages/within-limits
  - resources/blob
  - resources/mime-type
  - resources/one-body
  - resources/uri*
  - stdio/one-per-line
  - stdio/only-messages
  - tool-schemas/*
  - tools/*-fit-schema
  - tools/structured-as-text
