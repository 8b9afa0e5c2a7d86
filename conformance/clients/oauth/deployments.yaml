# Each entry has the fields of Deployment. Hosts that stand for an attacker end in .invalid, which never resolves.

# As the official suite sets them up.
official:
  auth/metadata-default: {}
  auth/metadata-var1:
    challenge: &no-link Bearer error="invalid_token"
    server_metadata_path: &openid /.well-known/openid-configuration
  auth/metadata-var2:
    challenge: *no-link
    resource_metadata_path: /.well-known/oauth-protected-resource
    resource_metadata: {resource: "{origin}"}
    <<: &tenant {tenant: /tenant1, endpoints: /tenant1}
    server_metadata_path: /.well-known/oauth-authorization-server/tenant1
  auth/metadata-var3:
    resource_metadata_path: /custom/metadata/location.json
    <<: *tenant
    server_metadata_path: /tenant1/.well-known/openid-configuration
  auth/basic-cimd:
    server_metadata: {client_id_metadata_document_supported: true}
  auth/scope-from-www-authenticate:
    challenge: &basic Bearer error="invalid_token", scope="mcp:basic", resource_metadata="{link}"
    scopes: {"*": "mcp:basic"}
  auth/scope-from-scopes-supported:
    resource_metadata: {scopes_supported: ["mcp:basic", "mcp:read", "mcp:write"]}
  auth/scope-omitted-when-undefined: {}
  auth/scope-step-up:
    open_handshake: true
    challenge: *basic
    scopes: {"*": "mcp:basic", tools/call: "mcp:write"}
    resource_metadata: {scopes_supported: ["mcp:profile"]}
  auth/scope-retry-limit:
    open_handshake: true
    <<: &never-enough
      challenge: Bearer scope="mcp:admin", resource_metadata="{link}"
      scopes: {"*": "mcp:admin"}
      resource_metadata: {scopes_supported: ["mcp:admin"]}
      refuses_tokens: 403
    refusals: 3
  auth/token-endpoint-auth-basic: &confidential
    server_metadata: {token_endpoint_auth_methods_supported: [client_secret_basic]}
    registration: {token_endpoint_auth_method: client_secret_basic}
  auth/token-endpoint-auth-post:
    server_metadata: {token_endpoint_auth_methods_supported: [client_secret_post]}
    registration: {token_endpoint_auth_method: client_secret_post}
  auth/token-endpoint-auth-none:
    registration: &public {token_endpoint_auth_method: none, client_secret: null}
  auth/pre-registration:
    pre_registered: true
    verifies_client: true
    server_metadata: {registration_endpoint: null, token_endpoint_auth_methods_supported: [client_secret_basic]}
  auth/resource-mismatch:
    revisions: stateless
    resource_metadata: {resource: "https://other.invalid/mcp"}
    registration: *public
  auth/offline-access-scope:
    revisions: stateless
    resource_metadata: {scopes_supported: ["mcp:basic"]}
    server_metadata: {scopes_supported: ["mcp:basic", offline_access], client_id_metadata_document_supported: true}
    registration: *public
  auth/offline-access-not-supported:
    revisions: stateless
    resource_metadata: &two-scopes {scopes_supported: ["mcp:basic", "mcp:read"]}
    server_metadata: *two-scopes
  auth/authorization-server-migration: {revisions: stateless, open_handshake: true, challenge: *basic, moves: true}
  auth/iss-supported: {revisions: stateless}
  auth/iss-not-advertised:
    revisions: stateless
    server_metadata: &unpromised {authorization_response_iss_parameter_supported: null}
    redirect: {iss: null}
  auth/iss-supported-missing: {revisions: stateless, redirect: {iss: null}}
  auth/iss-wrong-issuer: {revisions: stateless, redirect: &other {iss: "https://other.invalid"}}
  auth/iss-unexpected: {revisions: stateless, server_metadata: *unpromised, redirect: *other}
  auth/iss-normalized: {revisions: stateless, redirect: {iss: "{issuer}/"}}
  auth/metadata-issuer-mismatch:
    revisions: stateless
    endpoints: /mismatched-as
    server_metadata: {issuer: "https://other.invalid"}
    redirect: *other
  auth/2025-03-26-oauth-metadata-backcompat:
    <<: &march {revisions: 2025-03-26..2025-11-25, same_origin: true, resource_metadata_path: "", challenge: *no-link}
    endpoints: /oauth
  auth/2025-03-26-oauth-endpoint-fallback: {<<: *march, server_metadata_path: "", redirect: {iss: null}}
  auth/client-credentials-basic:
    extension: secret-credentials
    server_metadata:
      grant_types_supported: [client_credentials]
      token_endpoint_auth_methods_supported: [client_secret_basic]
  auth/client-credentials-jwt:
    extension: signed-credentials
    server_metadata:
      grant_types_supported: [client_credentials]
      token_endpoint_auth_methods_supported: [private_key_jwt]
      token_endpoint_auth_signing_alg_values_supported: [ES256]
  auth/enterprise-managed-authorization:
    extension: enterprise-managed
    server_metadata:
      grant_types_supported: &jwt-bearer ["urn:ietf:params:oauth:grant-type:jwt-bearer"]
      token_endpoint_auth_methods_supported: [client_secret_basic]
  auth/wif-jwt-bearer:
    extension: workload-identity
    server_metadata: {grant_types_supported: *jwt-bearer, registration_endpoint: null}
  auth/dpop: &dpop
    extension: dpop
    challenge: DPoP resource_metadata="{link}"
    server_metadata: {dpop_signing_alg_values_supported: [ES256]}
  auth/dpop-nonce: {<<: *dpop, extension: dpop-with-nonce}

# Ours, each laid over `plain`. The checks of checks.yaml name some. The others are there for the rules to judge.
own:
  plain:
    revisions: 2025-06-18..
    sessions: true
    verifies_client: true
    registration: *public

  # A client has to get through these.
  unusual-challenge:
    resource_metadata_path: /metadata/resource,v2.json
    challenge: >-
      bearer realm="tools, and \"more\"",error_description="Sign in, then retry",resource_metadata="{link}",
      error=invalid_token, Basic realm="admin"
  bearer-after-another-scheme:
    resource_metadata_path: /metadata/resource.json
    challenge: Basic realm="admin", Bearer error="invalid_token", resource_metadata="{link}"
  bearer-in-a-second-header:
    resource_metadata_path: /metadata/resource.json
    earlier_challenge: Basic realm="admin"
  opaque-values:
    suffix: +/._~==
    resource_metadata: {x-unknown: {a: [1]}}
    server_metadata: {x-unknown: {a: [1]}, code_challenge_methods_supported: [plain, S256]}
    registration: {<<: *public, x-unknown: {a: [1]}}
    redirect: {x-unknown: "1"}
    token: {x-unknown: {a: [1]}, expires_in: null}
  token-type-in-lower-case: {token: {token_type: bearer}}
  endpoint-with-query: {authorization_query: tenant=one}
  reserved-characters-in-secret:
    <<: *confidential
    registration: {token_endpoint_auth_method: client_secret_basic, client_secret: "test-secret+%41/="}
  pre-registered:
    task: auth/pre-registration
    revisions: 2025-11-25..
    pre_registered: true
    <<: *confidential
  revoked-tokens: &revoked
    <<: *confidential
    refresh_tokens: true
    expiring_tokens: 2
    token: {expires_in: 3600}
  refresh-refused: {<<: *revoked, expiring_tokens: 1, errors: {refresh_token: invalid_grant}}

  # It has to give up on these.
  tokens-never-accepted: {refuses_tokens: 401, refusals: 20}
  scope-never-granted: {<<: *never-enough, revisions: 2025-11-25.., refusals: 20}

  # For the rules.
  short-lived-tokens: {<<: *revoked, token: {}}
  redirect-to-other-origin: {redirects_calls: true}
  resource-of-other-path: {resource_metadata: {resource: "{origin}/other"}}
  resource-that-is-a-prefix: {resource_metadata: {resource: "{origin}/mc"}}
  issuer-of-other-path: {server_metadata: {issuer: "{issuer}/other"}, redirect: {iss: "{issuer}/other"}}
  no-pkce: &no-pkce {revisions: 2025-11-25.., server_metadata: {code_challenge_methods_supported: null}}
  no-pkce-in-openid: {<<: *no-pkce, server_metadata_path: *openid}
  only-plain-pkce: {server_metadata: {code_challenge_methods_supported: [plain]}}
  other-state: {redirect: {state: another-request}}
  no-state: {redirect: {state: null}}
  iss-in-other-case: {revisions: stateless, redirect: {iss: "http://LOCALHOST:{port}"}}
  registration-refused: {errors: {registration: invalid_redirect_uri}}
  access-denied: {redirect: {code: null, error: access_denied}}
  code-refused: {errors: {authorization_code: invalid_grant}}
