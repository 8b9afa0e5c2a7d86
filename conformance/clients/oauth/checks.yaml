# Our checks that need to know what a client should do in a deployment. Each is `client/authorization/NAME`, and checks
# the requirement of that name. The client must get through each deployment, unless `gives-up` is set.
#
# tokens: how many it takes; with fewer, the client never met what is being checked.
# fails-before, fails-after: it is blamed only for a flow that ends before, or after, a step of that kind.
# registers: false where it must not register.

challenge-parsed:
  title: The client finds the Bearer challenge among others, in any letter case and with commas or quotes in its values
  deployments: [unusual-challenge, bearer-after-another-scheme, bearer-in-a-second-header]
resource-metadata:
  title: The client finds the resource metadata in each place where it may be
  deployments: [auth/metadata-var1, auth/metadata-var2, auth/metadata-var3]
  fails-before: server metadata request
server-metadata:
  title: The client uses OpenID metadata, and an issuer with a path
  deployments: [auth/metadata-var1, auth/metadata-var2, auth/metadata-var3]
  fails-after: server metadata request
default-endpoints:
  title: Without metadata, the client uses the default endpoints
  deployments: [auth/2025-03-26-oauth-endpoint-fallback]
opaque-values:
  title: The client copes with reserved characters in a code or token, unknown members, no expires_in, and "bearer"
  deployments: [opaque-values, token-type-in-lower-case]
endpoint-query:
  title: The client keeps the query of the authorization endpoint
  deployments: [endpoint-with-query]
basic-encoding:
  title: The client form-encodes its secret for Basic authentication
  deployments: [reserved-characters-in-secret]
pre-registration:
  title: The client uses the credentials that it is given, in place of registering
  deployments: [auth/pre-registration, pre-registered]
  registers: false
iss-optional:
  title: The client goes on without an iss that was not promised
  deployments: [auth/iss-not-advertised]
step-up:
  title: The client authorizes again when a call needs a further scope
  deployments: [auth/scope-step-up]
  tokens: 2
token-renewed:
  title: The client gets a new token when its token is refused
  deployments: [revoked-tokens]
  tokens: 2
refresh-refused:
  title: The client authorizes again when its refresh token is refused
  deployments: [refresh-refused]
  tokens: 2
  implied-by: token-renewed
server-changed:
  title: The client follows the resource metadata to a new authorization server
  deployments: [auth/authorization-server-migration]
  tokens: 2
  implied-by: token-renewed
retry-limit:
  title: The client gives up on a scope that it is never granted
  deployments: [scope-never-granted]
  gives-up: true
unauthorized-limit:
  title: The client gives up when each new token gets 401
  deployments: [tokens-never-accepted]
  gives-up: true
