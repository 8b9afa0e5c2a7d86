# Authorization is optional. All of this binds a client that supports it.

client.authorization.code-flow:
  says: A client that supports authorization answers a 401 with the authorization code flow, and then uses the token.
  fix: Follow the challenge to the metadata, register, authorize, redeem the code, and send the request again.
  binds:
    2025-03-26: MUST basic/authorization#example-authorization-code-grant
    2025-06-18: MUST basic/authorization#authorization-server-location
    2025-11-25: MUST basic/authorization#protected-resource-metadata-discovery-requirements
    2026-07-28..: MUST basic/authorization/authorization-server-discovery#protected-resource-metadata-discovery-requirements
  transports: [http]

client.authorization.challenge-parsed:
  says: The client can parse a WWW-Authenticate header.
  fix: 'Parse it by HTTP''s grammar: names have no letter case, a value may be bare or hold commas, and other challenges may come before or after, also in headers of their own.'
  binds:
    2025-06-18: MUST basic/authorization#authorization-server-location
    2025-11-25: MUST basic/authorization#protected-resource-metadata-discovery-requirements
    2026-07-28..: MUST basic/authorization/authorization-server-discovery#protected-resource-metadata-discovery-requirements
  transports: [http]

client.authorization.token-renewed:
  says: A 401 for a token that has expired leads to a new token.
  fix: On any 401, refresh or authorize again, and send the request once more.
  binds:
    2025-06-18: MUST basic/authorization#authorization-server-location
    2025-11-25: MUST basic/authorization#protected-resource-metadata-discovery-requirements
    2026-07-28..: MUST basic/authorization/authorization-server-discovery#protected-resource-metadata-discovery-requirements
  transports: [http]

client.authorization.refresh-refused:
  says: A client whose refresh token is refused authorizes again.
  fix: On invalid_grant, discard the tokens and start the code flow.
  binds:
    2025-06-18..: ADVICE https://datatracker.ietf.org/doc/html/draft-ietf-oauth-v2-1-13#section-4.3
  transports: [http]

client.authorization.unauthorized-limit:
  says: A client whose new tokens keep getting 401 gives up.
  fix: Count the attempts for each request, and report an error after a few.
  binds:
    2025-06-18..: ADVICE basic/authorization#token-handling
  transports: [http]

client.authorization.endpoint-query:
  says: A query in the authorization endpoint's URL is kept when parameters are added.
  fix: Add the parameters to the URL's query with a URL library.
  binds:
    2025-06-18..: MUST https://datatracker.ietf.org/doc/html/draft-ietf-oauth-v2-1-13#section-3.1
  transports: [http]

client.authorization.basic-encoding:
  says: For Basic authentication, the client's id and secret are each form-encoded first.
  fix: Percent-encode both values before you join them with a colon and encode them in Base64.
  binds:
    2025-06-18..: ADVICE https://www.rfc-editor.org/rfc/rfc6749#section-2.3.1
  transports: [http]

client.authorization.opaque-values:
  says: Codes and tokens are opaque, token_type has no letter case, and unknown or absent optional members do no harm.
  fix: Encode and decode each value with a URL library, and require only access_token and token_type.
  binds:
    2025-06-18..: MUST https://datatracker.ietf.org/doc/html/draft-ietf-oauth-v2-1-13#section-3.2.3
  transports: [http]

client.authorization.resource-metadata:
  says: The client finds the authorization server through the protected resource metadata, by the link or at a well-known URL.
  fix: Support the link in the challenge, the URL under the server's path, and the one at the root.
  binds:
    2025-11-25: MUST basic/authorization#protected-resource-metadata-discovery-requirements
    2026-07-28..: MUST basic/authorization/authorization-server-discovery#protected-resource-metadata-discovery-requirements
  transports: [http]

client.authorization.resource-metadata-link:
  says: The client uses the resource_metadata URL of a challenge that has one.
  fix: Guess well-known URLs only when the challenge has no link.
  binds:
    2025-11-25: MUST basic/authorization#protected-resource-metadata-discovery-requirements
    2026-07-28..: MUST basic/authorization/authorization-server-discovery#protected-resource-metadata-discovery-requirements
  transports: [http]

client.authorization.resource-metadata-fallback:
  says: Without a link, the client tries the well-known URL under the server's path, and then the one at the root.
  fix: Request /.well-known/oauth-protected-resource/PATH first, and the root after a 404.
  binds:
    2025-11-25: MUST basic/authorization#protected-resource-metadata-discovery-requirements
    2026-07-28..: MUST basic/authorization/authorization-server-discovery#protected-resource-metadata-discovery-requirements
  transports: [http]

client.authorization.resource-matches:
  says: The client does not use resource metadata whose resource is another server.
  fix: Compare its resource, path included, with the URL that you connect to, and stop if they differ.
  binds:
    2025-06-18..: MUST https://www.rfc-editor.org/rfc/rfc9728.html#section-3.3
  transports: [http]

client.authorization.server-metadata:
  says: The client supports both OAuth and OpenID Connect discovery, also for an issuer with a path.
  fix: Try all three well-known URLs, and accept either kind of document.
  binds:
    2025-11-25..: MUST basic/authorization#overview
  transports: [http]

client.authorization.server-metadata-order:
  says: The client tries the well-known URLs of an issuer in the order given.
  fix: Try oauth-authorization-server and then openid-configuration before the issuer's path, and last openid-configuration after it.
  binds:
    2025-11-25: MUST basic/authorization#authorization-server-metadata-discovery
    2026-07-28..: MUST basic/authorization/authorization-server-discovery#authorization-server-metadata-discovery
  transports: [http]

client.authorization.issuer-matches:
  says: The client does not use metadata whose issuer differs from the one that it asked.
  fix: Compare the whole issuer as a string, and stop if it differs.
  binds:
    2025-06-18..2025-11-25: MUST https://www.rfc-editor.org/rfc/rfc8414.html#section-3.3
    2026-07-28..: MUST basic/authorization/authorization-server-discovery#authorization-server-metadata-discovery
  transports: [http]

client.authorization.endpoints-discovered:
  says: The client takes the authorization server's endpoints from its metadata.
  fix: Read the metadata before any other request, and assume no paths.
  binds:
    2025-03-26: MUST basic/authorization#server-metadata-discovery
    2025-06-18: MUST basic/authorization#server-metadata-discovery
    2025-11-25..: MUST basic/authorization#overview
  transports: [http]

client.authorization.default-endpoints:
  says: Without metadata, the client uses /authorize, /token and /register at the MCP server's origin.
  fix: Drop the path of the server's URL, and fall back to those paths after a 404 for the metadata.
  binds:
    2025-03-26: MUST basic/authorization#fallbacks-for-servers-without-metadata-discovery
  transports: [http]

client.authorization.discovery-version:
  says: A request for metadata has the MCP-Protocol-Version header.
  fix: Send the header with that request too.
  binds:
    2025-03-26: SHOULD basic/authorization#server-metadata-discovery-headers
  transports: [http]

client.authorization.dynamic-registration:
  says: The client supports dynamic client registration.
  fix: POST your metadata to the registration endpoint when you have no client id.
  binds:
    2025-03-26..2025-06-18: SHOULD basic/authorization#dynamic-client-registration
  transports: [http]

client.authorization.pre-registration:
  says: The client can be given static credentials, and prefers them to any other way of registering.
  fix: Take a client id and secret as options, and skip registration when you have them.
  binds:
    2025-11-25: SHOULD basic/authorization#preregistration
    2026-07-28..: SHOULD basic/authorization/client-registration#pre-registration
  transports: [http]

client.authorization.url-client-id-used:
  says: The client supports client ID metadata documents, and prefers one to dynamic registration.
  fix: Use the URL of your metadata document as client_id when client_id_metadata_document_supported is true.
  binds:
    2025-11-25: SHOULD basic/authorization#client-id-metadata-documents
    2026-07-28..: SHOULD basic/authorization/client-registration#client-id-metadata-documents
  transports: [http]

client.authorization.url-client-id-supported:
  says: The client checks that the authorization server accepts a URL as a client id.
  fix: Register dynamically when client_id_metadata_document_supported is not true.
  binds:
    2025-11-25: SHOULD basic/authorization#discovery
    2026-07-28..: SHOULD basic/authorization/client-registration#advertising-cimd-support
  transports: [http]

client.authorization.url-client-id-form:
  says: A client id that is a URL uses HTTPS and has a path.
  fix: Host the document at an address such as https://example.com/client.json.
  binds:
    2025-11-25: MUST basic/authorization#implementation-requirements
    2026-07-28..: MUST basic/authorization/client-registration#implementation-requirements
  transports: [http]

client.authorization.client-id:
  says: The client obtains a client id before it authorizes, and names itself by it.
  fix: Send the client_id that registration returned, and stop if registration fails.
  binds:
    2025-03-26..2025-11-25: MUST https://datatracker.ietf.org/doc/html/draft-ietf-oauth-v2-1-13#section-2.2
    2026-07-28..: MUST basic/authorization#client-registration
  transports: [http]

client.authorization.client-authentication:
  says: A client authenticates at the token endpoint with its secret, by the one method that it is registered for.
  fix: Follow token_endpoint_auth_method in the registration's response, also when you refresh.
  binds:
    2025-03-26..: MUST https://datatracker.ietf.org/doc/html/draft-ietf-oauth-v2-1-13#section-2.4
  transports: [http]

client.authorization.application-type:
  says: A dynamic registration has an application_type.
  fix: Send "native" or "web".
  binds:
    2026-07-28..: MUST basic/authorization/client-registration#application-type-and-redirect-uri-constraints
  transports: [http]

client.authorization.native-application:
  says: A client that runs on the user's machine registers as native.
  fix: Send "native" when the redirect URI is on localhost.
  binds:
    2026-07-28..: SHOULD basic/authorization/client-registration#application-type-and-redirect-uri-constraints
  transports: [http]

client.authorization.credentials-bound:
  says: Credentials and tokens from one authorization server are never presented to another.
  fix: Store them by issuer.
  binds:
    2026-07-28..: MUST basic/authorization/client-registration#authorization-server-binding
  transports: [http]

client.authorization.server-changed:
  says: When the resource metadata names a new authorization server, the client registers there.
  fix: Read the resource metadata again after a 401, and keep a registration for each issuer.
  binds:
    2026-07-28..: MUST basic/authorization/client-registration#authorization-server-binding
  transports: [http]

client.authorization.redirect-uri-registered:
  says: The client's redirect URI is registered with the authorization server.
  fix: List it in redirect_uris, and send exactly that value.
  binds:
    2025-03-26: MUST https://datatracker.ietf.org/doc/html/draft-ietf-oauth-v2-1-13#section-2.3.1
    2025-06-18..2025-11-25: MUST basic/authorization#open-redirection
    2026-07-28..: MUST basic/authorization/security-considerations#open-redirection
  transports: [http]

client.authorization.redirect-uri-secure:
  says: A redirect URI is on localhost or uses HTTPS, and has no fragment.
  fix: Listen on localhost, or use an HTTPS address.
  binds:
    2025-03-26: MUST basic/authorization#security-considerations
    2025-06-18..2025-11-25: MUST basic/authorization#communication-security
    2026-07-28..: MUST basic/authorization/security-considerations#communication-security
  transports: [http]

client.authorization.request-form:
  says: An authorization request asks for a code, a token request is a form with a grant type, and neither repeats a parameter.
  fix: Send response_type=code, and POST application/x-www-form-urlencoded to the token endpoint.
  binds:
    2025-03-26..: MUST https://datatracker.ietf.org/doc/html/draft-ietf-oauth-v2-1-13#section-4.1
  transports: [http]

client.authorization.secrets-not-in-urls:
  says: The client's secret, the code verifier and the refresh token are never in a URL.
  fix: Send them in the body of the token request, or the secret as Basic.
  binds:
    2025-03-26..: MUST https://datatracker.ietf.org/doc/html/draft-ietf-oauth-v2-1-13#section-2.4.1
  transports: [http]

client.authorization.code:
  says: The client redeems only a code that it was given, once, and with the redirect URI that it was given for.
  fix: Take the code from the redirect, and stop when the redirect has an error.
  binds:
    2025-03-26..: MUST https://datatracker.ietf.org/doc/html/draft-ietf-oauth-v2-1-13#section-4.1.2
  transports: [http]

client.authorization.pkce-support:
  says: The client stops if the metadata has no code_challenge_methods_supported.
  fix: Check for that member in OAuth and OpenID metadata alike, before you authorize.
  binds:
    2025-11-25: MUST basic/authorization#authorization-code-protection
    2026-07-28..: MUST basic/authorization/security-considerations#authorization-code-protection
  transports: [http]

client.authorization.pkce-challenge:
  says: An authorization request has a PKCE challenge, made with S256.
  fix: Send code_challenge and code_challenge_method=S256, whatever else the server offers.
  binds:
    2025-03-26: MUST basic/authorization#implementation-requirements
    2025-06-18..2025-11-25: MUST basic/authorization#authorization-code-protection
    2026-07-28..: MUST basic/authorization/security-considerations#authorization-code-protection
  transports: [http]

client.authorization.pkce-verifier:
  says: A token request has the verifier from which the challenge was made.
  fix: Use 43 to 128 random unreserved characters, and send the unpadded base64url of their SHA-256 as the challenge.
  binds:
    2025-03-26: MUST basic/authorization#implementation-requirements
    2025-06-18..2025-11-25: MUST basic/authorization#authorization-code-protection
    2026-07-28..: MUST basic/authorization/security-considerations#authorization-code-protection
  transports: [http]

client.authorization.pkce-unique:
  says: Each authorization request has a new, random verifier.
  fix: Make one for each request with a secure random generator.
  binds:
    2025-03-26..: MUST https://datatracker.ietf.org/doc/html/draft-ietf-oauth-v2-1-13#section-4.1.1
  transports: [http]

client.authorization.state-sent:
  says: An authorization request has a state.
  fix: Send a random state, and remember it.
  binds:
    2025-06-18..2025-11-25: SHOULD basic/authorization#open-redirection
    2026-07-28..: SHOULD basic/authorization/security-considerations#open-redirection
  transports: [http]

client.authorization.state-unique:
  says: The state cannot be predicted.
  fix: Make one for each request with a secure random generator.
  binds:
    2025-06-18..2025-11-25: SHOULD basic/authorization#open-redirection
    2026-07-28..: SHOULD basic/authorization/security-considerations#open-redirection
  transports: [http]

client.authorization.state-verified:
  says: The client discards an authorization response whose state is missing or different.
  fix: Compare state before you redeem the code, and treat a missing one as a mismatch.
  binds:
    2025-06-18..2025-11-25: SHOULD basic/authorization#open-redirection
    2026-07-28..: SHOULD basic/authorization/security-considerations#open-redirection
  transports: [http]

client.authorization.iss-verified:
  says: The client discards an authorization response whose iss is not exactly the issuer, or is promised and missing.
  fix: Record the issuer before you authorize, and compare iss with it as a plain string.
  binds:
    2026-07-28..: MUST basic/authorization#authorization-response-validation
  transports: [http]

client.authorization.iss-optional:
  says: The client goes on without iss when the metadata does not promise one.
  fix: Require iss only if authorization_response_iss_parameter_supported is true.
  binds:
    2026-07-28..: MUST basic/authorization#authorization-response-validation
  transports: [http]

client.authorization.resource-parameter:
  says: Each authorization request and token request, refreshes included, has the MCP server's URI as resource.
  fix: Add resource to all of them, without a fragment, whether or not the server supports it.
  binds:
    2025-06-18..: MUST basic/authorization#resource-parameter-implementation
  transports: [http]

client.authorization.resource-specific:
  says: resource is the most specific URI of the server, with no trailing slash added.
  fix: Send the resource of the metadata unchanged. A URL parser may add a slash.
  binds:
    2025-06-18..: SHOULD basic/authorization#canonical-server-uri
  transports: [http]

client.authorization.scope-selection:
  says: The client first asks for just the scopes of the challenge, or else of scopes_supported, or else for none.
  fix: Take scope from the 401, then from the resource metadata. Add offline_access only if the authorization server lists it.
  binds:
    2025-11-25..: SHOULD basic/authorization#scope-selection-strategy
  transports: [http]

client.authorization.step-up:
  says: A client that acts for a user answers insufficient_scope by authorizing again.
  fix: On a 403 with that error, authorize with the scopes named, and send the request again.
  binds:
    2025-11-25..: SHOULD basic/authorization#step-up-authorization-flow
  transports: [http]

client.authorization.challenged-scopes:
  says: The scopes of a challenge are what its operation needs, whatever scopes_supported lists.
  fix: Ask for every scope that the 403 names.
  binds:
    2025-11-25: MUST basic/authorization#protected-resource-metadata-discovery-requirements
    2026-07-28..: MUST basic/authorization#scope-selection-strategy
  transports: [http]

client.authorization.scopes-kept:
  says: When it authorizes again, the client keeps the scopes that it had asked for.
  fix: Ask for the union of those and the challenge's.
  binds:
    2026-07-28..: SHOULD basic/authorization#step-up-authorization-flow
  transports: [http]

client.authorization.retry-limit:
  says: The client limits its attempts to get a further scope.
  fix: Count the attempts for each operation, and report an error after a few.
  binds:
    2025-11-25..: SHOULD basic/authorization#step-up-authorization-flow
  transports: [http]

client.authorization.token-header:
  says: 'Every HTTP request to the MCP server has the token in an Authorization: Bearer header.'
  fix: 'Add the header in one place for all verbs: notifications, responses, GET and DELETE too.'
  binds:
    2025-03-26..: MUST basic/authorization#token-requirements
  transports: [http]

client.authorization.token-not-in-url:
  says: An access token is never in a query string.
  fix: Send it only in the Authorization header.
  binds:
    2025-03-26..: MUST basic/authorization#token-requirements
  transports: [http]

client.authorization.token-issued:
  says: The MCP server gets no tokens but the access tokens of its own authorization server.
  fix: Send access_token exactly as it came, and no header when the token request failed.
  binds:
    2025-06-18..: MUST basic/authorization#token-handling
  transports: [http]

client.authorization.token-confined:
  says: An access token is not disclosed to a third party.
  fix: Add the header only for the MCP server's origin, and drop it when a redirect leaves that origin.
  binds:
    2025-03-26: MUST basic/authorization#security-considerations
    2025-06-18..2025-11-25: MUST basic/authorization#token-theft
    2026-07-28..: MUST basic/authorization/security-considerations#token-theft
  transports: [http]

client.authorization.token-not-returned:
  says: An access token is not sent along on requests to the authorization server.
  fix: Make OAuth requests without the MCP connection's headers.
  binds:
    2025-03-26..: ADVICE basic/authorization#token-requirements
  transports: [http]

client.authorization.credentials-confined:
  says: A refresh token and a client secret are shared only with the authorization server.
  fix: Send them to the token endpoint alone.
  binds:
    2025-03-26..2025-11-25: MUST https://datatracker.ietf.org/doc/html/draft-ietf-oauth-v2-1-13#section-4.3
    2026-07-28..: MUST basic/authorization#refresh-tokens
  transports: [http]

client.authorization.refresh-token:
  says: The client refreshes only with the latest refresh token that it was issued, for no more than the granted scopes.
  fix: Refresh only if you were given a token, and replace it whenever a response has a new one.
  binds:
    2025-03-26..2025-11-25: MUST https://datatracker.ietf.org/doc/html/draft-ietf-oauth-v2-1-13#section-4.3
    2026-07-28..: MUST basic/authorization#refresh-tokens
  transports: [http]

client.authorization.refresh-grant-registered:
  says: A client that wants refresh tokens lists that grant in its metadata.
  fix: Add refresh_token to grant_types.
  binds:
    2026-07-28..: SHOULD basic/authorization#refresh-tokens
  transports: [http]

client.authorization.token-storage:
  says: The client stores its tokens securely.
  unseen: Storage is inside the client.
  binds:
    2025-03-26: MUST basic/authorization#security-considerations
    2025-06-18..2025-11-25: MUST basic/authorization#token-theft
    2026-07-28..: MUST basic/authorization/security-considerations#token-theft
  transports: [http]

client.authorization.best-practices:
  says: The client follows the security practices of OAuth 2.1.
  unseen: Those that show in traffic have entries of their own; the rest concern TLS, browsers and storage.
  binds:
    2025-03-26: MUST basic/authorization#implementation-requirements
    2025-06-18..2025-11-25: MUST basic/authorization#security-considerations
    2026-07-28..: MUST basic/authorization/security-considerations
  transports: [http]

client.authorization.metadata-document:
  says: A client ID metadata document is served over HTTPS, with client_name, redirect_uris and its own URL as client_id.
  unseen: The document is on the client's own host, and the suite makes no request beyond loopback for a client.
  binds:
    2025-11-25: MUST basic/authorization#implementation-requirements
    2026-07-28..: MUST basic/authorization/client-registration#implementation-requirements
  transports: [http]

client.authorization.errors-shown:
  says: The client tells its user when a registration is refused, or when its static credentials are for another authorization server.
  unseen: What a client shows to its user is not on the wire.
  binds:
    2026-07-28..: SHOULD basic/authorization/client-registration#authorization-server-binding
  transports: [http]

client.authorization.foreign-error-hidden:
  says: The client neither acts on nor shows the error of an authorization response with a wrong iss.
  unseen: The flow ends either way, and what a client shows to its user is not on the wire.
  binds:
    2026-07-28..: MUST basic/authorization#authorization-response-validation
  transports: [http]

client.authorization.not-on-stdio:
  says: On stdio, the client passes credentials in the environment and does not use OAuth.
  unseen: A stdio server has no way to ask for OAuth, so there is nothing to provoke.
  binds:
    2025-03-26..: SHOULD basic/authorization#protocol-requirements
  transports: [stdio]
