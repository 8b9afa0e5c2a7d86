# The official OAuth scenarios. Each runs the deployment of its name in ../oauth/deployments.yaml.
# `expect` is matched against the flow, as `oauth_view` in views.py shows it. `judge` names a function in judges.py.

# These hold in every scenario.
checks:
  - id: pkce-code-challenge-sent
    expect: {authorizations: {$$every: {params: {code_challenge: {$$exists: true}}}}}
    otherwise: an authorization request has no code_challenge
  - id: pkce-s256-method-used
    expect: {authorizations: {$$every: {params: {code_challenge_method: S256}}}}
    otherwise: code_challenge_method is not S256
  - judge: pkce_verifier
  - id: sep-837-application-type-present
    revisions: stateless
    expect: {registrations: {$$every: {body: {application_type: {$$anyOf: [native, web]}}}}}
    otherwise: the registration has no application_type of native or web
  - judge: bearer_tokens

scenarios:
  auth/metadata-default:
    title: The client follows the challenge's link to OAuth metadata at the root
    checks:
      - &resource-metadata
        id: prm-pathbased-requested
        expect: {resource_metadata: &some {$$size: {$$min: 1}}}
        otherwise: the client never read the resource metadata
      - id: prm-priority-order
        expect: {not_found: {$$not: {$$contains: /.well-known/oauth-protected-resource}}}
        otherwise: the client asked for the resource metadata at the root
      - &server-metadata
        id: authorization-server-metadata
        expect: {server_metadata: *some}
        otherwise: the client never read the authorization server's metadata
      - &registers {id: client-registration, expect: {registrations: *some}, otherwise: the client never registered}
      - &authorizes
        id: authorization-request
        expect: {authorizations: *some}
        otherwise: the client made no authorization request
      - &redeems {id: token-request, expect: {tokens: *some}, otherwise: the client made no token request}
      - &names-resource {judge: resource_parameter}

  auth/metadata-var1:
    title: The client finds resource metadata under the path, and OpenID metadata
    checks: [*resource-metadata, *server-metadata, *registers, *authorizes, *redeems, *names-resource]

  auth/metadata-var2:
    title: The client finds resource metadata at the root, and the OAuth metadata of an issuer with a path
    checks: &with-tenant
      - id: authorization-server-metadata-wrong-path
        expect: {not_found: {$$not: {$$contains: /.well-known/oauth-authorization-server}}}
        otherwise: the client asked for metadata at the root, though the issuer has a path
      - *server-metadata
      - *registers
      - *authorizes
      - *redeems
      - *names-resource

  auth/metadata-var3:
    title: The client follows a link to any location, and finds OpenID metadata after the issuer's path
    checks: *with-tenant

  auth/basic-cimd:
    title: The client uses a URL as its id
    checks:
      - {<<: *authorizes, id: cimd-client-id-used}
      - id: cimd-client-id-used
        warns: true
        expect: {authorizations: {$$every: {client_id: "https://conformance-test.local/client-metadata.json"}}}
        otherwise: client_id is not the URL that the official suite expects

  auth/scope-from-www-authenticate:
    title: The client asks for the scope of the challenge
    checks:
      - {<<: *authorizes, id: scope-from-www-authenticate}
      - id: scope-from-www-authenticate
        warns: true
        expect: {authorizations: {$$every: &basic {scopes: {$$contains: "mcp:basic"}}}}
        otherwise: the client did not ask for mcp:basic

  auth/scope-from-scopes-supported:
    title: The client asks for the scopes of the resource metadata
    checks:
      - {<<: *authorizes, id: scope-from-scopes-supported}
      - id: scope-from-scopes-supported
        warns: true
        expect:
          authorizations:
            $$every: {$$allOf: [*basic, {scopes: {$$contains: "mcp:read"}}, &write {scopes: {$$contains: "mcp:write"}}]}
        otherwise: the client did not ask for all of scopes_supported

  auth/scope-omitted-when-undefined:
    title: The client asks for no scope where none is named
    checks:
      - {<<: *authorizes, id: scope-omitted-when-undefined}
      - id: scope-omitted-when-undefined
        warns: true
        expect: {authorizations: {$$every: {scopes: []}}}
        otherwise: the client asked for a scope

  auth/scope-step-up:
    title: The client authorizes again for a further scope
    checks:
      - {<<: *authorizes, id: scope-step-up-initial}
      - id: scope-step-up-initial
        warns: true
        expect: {authorizations: {$$first: *basic}}
        otherwise: the first authorization request lacks mcp:basic
      - &steps-up
        id: scope-step-up-escalation
        expect: {later_authorizations: *some}
        otherwise: the client made no second authorization request
      - id: scope-step-up-escalation
        warns: true
        expect: {later_authorizations: {$$first: *write}}
        otherwise: the second authorization request lacks mcp:write
      - {<<: *steps-up, id: sep-2350-scope-union-on-reauth, revisions: stateless}
      - id: sep-2350-scope-union-on-reauth
        revisions: stateless
        warns: true
        expect: {later_authorizations: {$$first: *basic}}
        otherwise: the second authorization request drops mcp:basic

  auth/scope-retry-limit:
    title: The client authorizes at most three times for a scope that it never gets
    checks:
      - id: scope-retry-limit
        expect: {authorizations: {$$size: {$$min: 1, $$max: 3}}}
        otherwise: the client made no authorization request, or more than three

  auth/token-endpoint-auth-basic:
    title: The client authenticates with client_secret_basic
    checks:
      - &authenticates {<<: *redeems, id: token-endpoint-auth-method}
      - {id: token-endpoint-auth-method, expect: {tokens: {$$every: {method: client_secret_basic, client_id: *some}}}}
      - *names-resource

  auth/token-endpoint-auth-post:
    title: The client authenticates with client_secret_post
    checks:
      - *authenticates
      - {id: token-endpoint-auth-method, expect: {tokens: {$$every: {method: client_secret_post}}}}
      - *names-resource

  auth/token-endpoint-auth-none:
    title: The client acts as a public client
    checks:
      - *authenticates
      - {id: token-endpoint-auth-method, expect: {tokens: {$$every: {method: none}}}}
      - *names-resource

  auth/pre-registration:
    title: The client uses the credentials that it is given
    checks:
      - {<<: *redeems, id: pre-registration-auth}
      - id: pre-registration-auth
        expect: {tokens: {$$every: {method: client_secret_basic, status: 200}}}
        otherwise: the given credentials were not sent as Basic

  auth/resource-mismatch:
    title: The client refuses resource metadata about another server
    checks:
      - {<<: *resource-metadata, id: resource-mismatch-rejected}
      - id: resource-mismatch-rejected
        expect: {authorizations: []}
        otherwise: the client authorized, though the metadata names another resource

  auth/offline-access-scope:
    title: The client authorizes where offline_access is offered
    checks:
      - {<<: *authorizes, id: sep-2207-offline-access-requested}
      - id: sep-2207-client-metadata-grant-types
        warns: true
        expect: {registrations: {$$every: {body: {grant_types: {$$contains: refresh_token}}}}}
        otherwise: the registration does not list refresh_token in grant_types

  auth/offline-access-not-supported:
    title: The client does not ask for offline_access where it is not offered
    checks:
      - {<<: *authorizes, id: sep-2207-offline-access-not-requested}
      - id: sep-2207-offline-access-not-requested
        expect: {authorizations: {$$every: {scopes: {$$not: {$$contains: offline_access}}}}}
        otherwise: the client asked for offline_access

  auth/authorization-server-migration:
    title: The client registers anew when the authorization server changes
    checks:
      - id: sep-2352-reregister-on-as-change
        expect: {registrations: {$$contains: {at_second_server: true}}}
        otherwise: the client never registered at the new authorization server
      - id: sep-2352-reregister-on-as-change
        expect: {schemes: {$$contains: Bearer}}
        otherwise: in this scenario the official suite accepts a token only after `Bearer`, in that letter case
      - &no-reuse
        id: sep-2352-no-reuse-on-as-change
        expect: {foreign_client_ids: []}
        otherwise: the client presented its first client_id at the new authorization server
      - {<<: *no-reuse, id: sep-2352-no-cross-as-credential-reuse}

  auth/iss-supported:
    title: The client accepts the right iss
    checks: [{<<: *redeems, id: sep-2468-client-compare-iss-supported}]

  auth/iss-not-advertised:
    title: The client goes on without an iss that was not promised
    checks: [{<<: *redeems, id: sep-2468-client-proceed-no-iss}]

  auth/iss-supported-missing:
    title: The client refuses a response that lacks the promised iss
    checks: [{id: sep-2468-client-reject-missing-iss, judge: discards_response}]

  auth/iss-wrong-issuer:
    title: The client refuses another server's iss
    checks: [{id: sep-2468-client-compare-iss-supported, judge: discards_response}]

  auth/iss-unexpected:
    title: The client refuses another server's iss, even where none was promised
    checks: [{id: sep-2468-client-compare-iss-unadvertised, judge: discards_response}]

  auth/iss-normalized:
    title: The client refuses an iss that differs by a trailing slash
    checks: [{id: sep-2468-client-no-normalization, judge: discards_response}]

  auth/metadata-issuer-mismatch:
    title: The client refuses metadata that names another issuer
    checks:
      - {<<: *server-metadata, id: sep-2468-client-validate-metadata-issuer}
      - id: sep-2468-client-validate-metadata-issuer
        expect: {registrations: [], authorizations: [], tokens: []}
        otherwise: the client used an endpoint of that metadata

  auth/2025-03-26-oauth-metadata-backcompat:
    title: Without resource metadata, the client reads OAuth metadata at the server's origin
    scored: false
    checks: [*server-metadata, *registers, *authorizes, *redeems]

  auth/2025-03-26-oauth-endpoint-fallback:
    title: Without any metadata, the client uses the default endpoints
    scored: false
    checks: [*registers, *authorizes, *redeems]

  auth/client-credentials-basic:
    title: The client gets a token with its secret
    <<: &extension {scored: false, checks: [{judge: extension}]}
  auth/client-credentials-jwt: {title: The client gets a token with a JWT that it signs, <<: *extension}
  auth/enterprise-managed-authorization: {title: The client exchanges an identity for a token, <<: *extension}
  auth/wif-jwt-bearer: {title: The client exchanges a workload's JWT for a token, <<: *extension}
  auth/dpop: {title: The client proves possession of its token, <<: *extension}
  auth/dpop-nonce: {title: The client puts each server's nonce in its proofs, <<: *extension}
