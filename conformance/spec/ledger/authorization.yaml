authorization.oauth:
  says: A server that asks for a bearer token follows the authorization specification.
  fix: Publish protected resource metadata. For a key of your own, send a challenge that names a scheme other than Bearer.
  binds:
    2025-03-26..: SHOULD basic/authorization#protocol-requirements
  transports: [http]

authorization.challenge-at-opening:
  says: A server whose tools all need a token refuses a client's first request, from which some hosts learn whether to sign in.
  fix: Answer the first request without a token with 401 and the same challenge.
  binds:
    2025-03-26..: ADVICE https://github.com/koala73/worldmonitor/pull/8321
  transports: [http]

authorization.own-scheme:
  says: A server with a scheme of its own checks the credentials of every request.
  fix: Verify the key on each request, before you serve it.
  binds:
    2025-03-26..: ADVICE basic#auth
  transports: [http]

authorization.token-validated:
  says: The token of every HTTP request is validated before the request is served.
  fix: Verify the token in front of the whole endpoint, for every verb, and trust no session or socket in its place.
  binds:
    2025-03-26..: MUST basic/authorization#token-handling
  transports: [http]

authorization.unauthorized-status:
  says: A missing, invalid or expired token gets status 401. Up to 2025-06-18, one that lacks a scope gets 403.
  fix: Answer with 401, the only status at which clients sign in. Keep 403 for a valid token that lacks a scope.
  binds:
    2025-03-26..: MUST basic/authorization#error-handling
  transports: [http]

# From 2025-11-25 the header need not link to the metadata, but HTTP still requires it.
authorization.challenge:
  says: A 401 has a WWW-Authenticate header. Clients look for a Bearer challenge in it.
  fix: 'Send WWW-Authenticate: Bearer resource_metadata="URL" with every 401, and see that no gateway renames it.'
  binds:
    2025-03-26..: MUST https://www.rfc-editor.org/rfc/rfc9110#section-15.5.2
  transports: [http]

authorization.challenge-link:
  says: The challenge of a 401 gives the URL of the resource metadata.
  fix: Add resource_metadata="URL" to the Bearer challenge.
  binds:
    2025-06-18: MUST basic/authorization#authorization-server-location
  transports: [http]

authorization.challenge-scope:
  says: The challenge names the scopes that are needed.
  fix: Add scope="..." to the Bearer challenge.
  binds:
    2025-11-25: SHOULD basic/authorization#protected-resource-metadata-discovery-requirements
    2026-07-28..: SHOULD basic/authorization#scope-selection-strategy
  transports: [http]

# The page's table of statuses has 403 under a MUST, but its section on this case says SHOULD.
authorization.insufficient-scope:
  says: A token with too few scopes gets 403 and a challenge that names the error, the scopes and the metadata.
  fix: Answer 403 with Bearer error="insufficient_scope", scope and resource_metadata.
  binds:
    2025-11-25..: SHOULD basic/authorization#runtime-insufficient-scope-errors
  transports: [http]

authorization.no-offline-access:
  says: Neither the challenge nor the resource metadata lists the scope offline_access.
  fix: Leave offline_access to the authorization server's metadata.
  binds:
    2026-07-28..: SHOULD basic/authorization#refresh-tokens
  transports: [http]

authorization.resource-metadata:
  says: Protected resource metadata is served where the challenge says, or else at a well-known URI.
  fix: Serve it as JSON, with no token needed, at /.well-known/oauth-protected-resource followed by the endpoint's path.
  binds:
    2025-06-18: MUST basic/authorization#authorization-server-location
    2025-11-25: MUST basic/authorization#protected-resource-metadata-discovery-requirements
    2026-07-28..: MUST basic/authorization/authorization-server-discovery#protected-resource-metadata-discovery-requirements
  transports: [http]

authorization.resource-metadata-form:
  says: The resource metadata has the form of RFC 9728, and names at least one authorization server.
  fix: Serve application/json with resource, and with authorization_servers as an array of issuer URLs.
  binds:
    2025-06-18..2025-11-25: MUST basic/authorization#authorization-server-location
    2026-07-28..: MUST basic/authorization/authorization-server-discovery#authorization-server-location
  transports: [http]

authorization.resource-matches:
  says: The metadata's resource is the URL of the endpoint.
  fix: Set resource to the URL that clients connect to, path included.
  binds:
    2025-06-18..: MUST https://www.rfc-editor.org/rfc/rfc9728#section-3.3
  transports: [http]

authorization.canonical-uri:
  says: The resource has no trailing slash that the endpoint lacks.
  fix: Spell resource exactly as the endpoint's URL.
  binds:
    2025-06-18..: SHOULD basic/authorization#canonical-server-uri
  transports: [http]

authorization.server-metadata:
  says: The authorization server publishes its metadata where the revision's clients look for it.
  fix: Serve /.well-known/oauth-authorization-server, followed by the issuer's path. From 2025-11-25 OpenID discovery will do.
  binds:
    2025-03-26: SHOULD basic/authorization#server-metadata-discovery
    2025-06-18..: MUST basic/authorization#overview
  transports: [http]

authorization.server-metadata-form:
  says: The authorization server's metadata has the members that RFC 8414 requires.
  fix: Serve application/json with issuer, authorization_endpoint, token_endpoint and response_types_supported.
  binds:
    2025-03-26: SHOULD basic/authorization#server-metadata-discovery
    2025-06-18..: MUST basic/authorization#overview
  transports: [http]

authorization.issuer-matches:
  says: The authorization server's issuer is identical to the one that the resource metadata names.
  fix: Spell it the same way in both documents, trailing slash included.
  binds:
    2025-06-18..2025-11-25: MUST https://www.rfc-editor.org/rfc/rfc8414#section-3.3
    2026-07-28..: MUST basic/authorization/authorization-server-discovery#authorization-server-metadata-discovery
  transports: [http]

authorization.https:
  says: The authorization server and its endpoints use HTTPS.
  fix: Give https URLs. Plain HTTP is accepted only on loopback, for a server under development.
  binds:
    2025-03-26: MUST basic/authorization#security-considerations
    2025-06-18..2025-11-25: MUST basic/authorization#communication-security
    2026-07-28..: MUST basic/authorization/security-considerations#communication-security
  transports: [http]

authorization.pkce:
  says: The authorization server's metadata offers PKCE with S256.
  fix: List S256 in code_challenge_methods_supported, or clients refuse to go on.
  binds:
    2025-03-26: ADVICE basic/authorization#implementation-requirements
    2025-06-18: ADVICE basic/authorization#authorization-code-protection
    2025-11-25: MUST basic/authorization#authorization-code-protection
    2026-07-28..: MUST basic/authorization/security-considerations#authorization-code-protection
  transports: [http]

# Sending iss is a SHOULD, and saying so is then a MUST. The metadata alone does not show which was left out.
authorization.iss-parameter:
  says: The authorization server includes iss in its authorization responses, and says so in its metadata.
  fix: Send iss as RFC 9207 describes, and set authorization_response_iss_parameter_supported to true.
  binds:
    2026-07-28..: SHOULD basic/authorization#authorization-response-validation
  transports: [http]

authorization.dynamic-registration:
  says: The authorization server offers dynamic client registration.
  fix: Offer a registration_endpoint.
  binds:
    2025-03-26..2025-06-18: SHOULD basic/authorization#dynamic-client-registration
  transports: [http]

authorization.client-id-documents:
  says: The authorization server accepts client ID metadata documents.
  fix: Accept URLs as client ids, and set client_id_metadata_document_supported to true.
  binds:
    2025-11-25: SHOULD basic/authorization#client-id-metadata-documents
    2026-07-28..: SHOULD basic/authorization/client-registration#client-id-metadata-documents
  transports: [http]

authorization.audience:
  says: Only unexpired tokens that were issued for this server are accepted.
  binds:
    2025-03-26..: MUST basic/authorization#token-handling
  transports: [http]
  unseen: It takes a genuine token that has expired or is for another resource, and the suite is given only a valid one.

authorization.token-custody:
  says: Tokens are stored securely, and the client's token is never passed on to another service.
  binds:
    2025-06-18..2025-11-25: MUST basic/authorization#security-considerations
    2026-07-28..: MUST basic/authorization/security-considerations#access-token-privilege-restriction
  transports: [http]
  unseen: The server's storage and its own requests do not pass the client.

authorization.scope-strategy:
  says: Challenges name scopes consistently, and all that an operation needs at once.
  binds:
    2025-11-25..: SHOULD basic/authorization#runtime-insufficient-scope-errors
  transports: [http]
  unseen: It takes tokens with different scopes, and knowing what each operation needs.

authorization.scope-hierarchy:
  says: A broader scope counts for the narrower ones that it implies.
  binds:
    2026-07-28..: MUST basic/authorization#step-up-authorization-flow
  transports: [http]
  unseen: Only the server knows which scopes imply which.

authorization.default-endpoints:
  says: A server without authorization server metadata serves /authorize, /token and /register.
  binds:
    2025-03-26: MUST basic/authorization#fallbacks-for-servers-without-metadata-discovery
  transports: [http]
  unseen: It takes a sign-in or a registration, which the suite never starts.

authorization.third-parties:
  says: A server that delegates to a third party binds its tokens to theirs, and gets consent for each client.
  binds:
    2025-03-26: MUST basic/authorization#third-party-authorization-flow
    2025-06-18..2025-11-25: MUST basic/authorization#confused-deputy-problem
    2026-07-28..: MUST basic/authorization/security-considerations#confused-deputy-problem
  transports: [http]
  unseen: It takes a sign-in or a registration, which the suite never starts.

authorization.flow:
  says: The authorization server follows OAuth 2.1, and checks redirect URIs and clients' documents.
  binds:
    2025-03-26..: MUST basic/authorization#overview
  transports: [http]
  unseen: It takes a sign-in or a registration, which the suite never starts.

authorization.flow-advice:
  says: The authorization server suits its grants to its users, keeps tokens short-lived, and hardens its flow.
  binds:
    2025-03-26..2025-11-25: SHOULD basic/authorization#security-considerations
    2026-07-28..: SHOULD basic/authorization/security-considerations
  transports: [http]
  unseen: It takes a sign-in or a registration, which the suite never starts.
