# Whom it hurts when a requirement is broken. One that is not listed here hurts valid clients if it binds servers,
# and the users of valid servers if it binds clients.
# Each list is split at white space.

security: >
  authorization.token-validated authorization.own-scheme authorization.https authorization.pkce
  authorization.issuer-matches authorization.resource-matches
  client-features.elicitation-no-secrets client-features.elicitation-url-private client-features.elicitation-https
  client-features.elicitation-no-links client-features.elicitation-validates
  extensions.tasks-ids extensions.tasks-headers tasks.ids tasks.list-needs-identity
  headers.method-matches headers.name-matches headers.param-matches headers.param-without-argument
  http.origin http.origin-null http.localhost-binding sse.origin sse.localhost-binding authorization.iss-parameter
  isolation.own-answers isolation.own-messages
  input-required.state-untrusted input-required.state-verified input-required.state-bound-to-request
  logging.no-secrets sessions.id-secure tool-schemas.header-not-sensitive
  client.authorization.resource-matches client.authorization.issuer-matches client.authorization.credentials-bound
  client.authorization.credentials-confined client.authorization.redirect-uri-secure
  client.authorization.secrets-not-in-urls client.authorization.pkce-support client.authorization.pkce-challenge
  client.authorization.pkce-unique client.authorization.state-sent client.authorization.state-unique
  client.authorization.state-verified client.authorization.iss-verified client.authorization.resource-parameter
  client.authorization.token-not-in-url client.authorization.token-issued client.authorization.token-confined
  client.authorization.token-not-returned client.tools.no-remote-refs client.input-required.own-request

# A client that follows the specification never sends what these are about.
invalid-clients: >
  completion.validates-input completion.missing-argument
  extensions.tasks-methods-negotiated
  headers.version-required headers.version-matches headers.method-required headers.name-required
  headers.param-required headers.invalid-value headers.mismatch-error
  http.origin-status http.refusal-status http.version-header http.missing-meta-status
  input-required.validates-responses
  jsonrpc.parse-error jsonrpc.parse-error-code jsonrpc.invalid-request jsonrpc.invalid-request-code
  jsonrpc.invalid-params jsonrpc.invalid-params-code jsonrpc.strict-envelope jsonrpc.null-id jsonrpc.unreadable-id
  jsonrpc.batch-empty jsonrpc.survives-bad-input
  logging.invalid-level pagination.invalid-cursor
  prompts.missing-argument prompts.validates-arguments resources.validates-uri
  sessions.id-required statelessness.meta-required
  tasks.invalid-cursor tasks.forbidden-tool tasks.required-tool tasks.undeclared-ignored

# A server that follows the specification never sends what these are about.
invalid-servers: >
  client.failures.stray-cancellation client.headers.invalid-tools client.reading.result-type
  client.reading.absent-result-type client.requests.undeclared-roots client.requests.undeclared-mode
  client.requests.undeclared-tools client.tools.validates-output client.requests.declares-sampling
  client.requests.declares-elicitation client.reading.matches-id

# Warnings that servers on most SDKs get. The summary gives them one line.
common: >
  http.localhost-binding sse.localhost-binding
  pagination.invalid-cursor resources.not-found-legacy jsonrpc.invalid-params-code jsonrpc.invalid-request-code
  tools.unknown-arguments
