# The names that users' baselines and scenario files may hold.
checks: |
  authorization/after-good-request authorization/altered-token authorization/canonical-uri authorization/challenge
  authorization/challenge-link authorization/challenge-scope authorization/client-id-documents
  authorization/dynamic-registration authorization/every-method authorization/every-verb authorization/https
  authorization/insufficient-scope authorization/invalid-token authorization/issuer-matches authorization/listen
  authorization/no-offline-access authorization/oauth authorization/own-scheme authorization/pkce
  authorization/resource-matches authorization/resource-metadata authorization/resource-metadata-form
  authorization/server-metadata authorization/server-metadata-form authorization/status caching/hints
  caching/none-on-input-required caching/same-scope-across-pages caching/scope caching/ttl cancellation/finished-request
  cancellation/malformed cancellation/no-progress cancellation/no-response cancellation/only-subscriptions
  cancellation/own-requests cancellation/running-request cancellation/stopped cancellation/survived
  client-features/client-error client-features/declared-capability client-features/elicitation-complete
  client-features/elicitation-https client-features/elicitation-id-unique client-features/elicitation-mode
  client-features/elicitation-no-links client-features/elicitation-no-secrets client-features/elicitation-refused
  client-features/elicitation-request client-features/elicitation-required-error client-features/elicitation-url-private
  client-features/form-data-validated client-features/no-capabilities client-features/no-roots
  client-features/other-client client-features/other-mode-only client-features/sampling-context
  client-features/sampling-request client-features/sampling-results-alone client-features/sampling-results-match
  client-features/sampling-structured-result client-features/sampling-tools-declared completion/complete
  completion/context completion/incomplete completion/malformed-gets-nothing completion/max-values
  completion/result-shape completion/totals completion/unknown-prompt completion/unsupported errors/application-range
  errors/blank-line errors/concise-message errors/defined-meaning errors/error-data errors/error-object
  errors/invalid-params errors/invalid-params-code errors/invalid-request errors/invalid-request-code
  errors/legacy-range errors/mistyped-capabilities errors/null-id errors/parse-error errors/parse-error-code
  errors/requests-answered errors/reserved-range errors/retired-codes errors/strict-envelope errors/survives-bad-input
  errors/unknown-method errors/unreadable-id extensions/apps-content extensions/apps-fallback
  extensions/apps-tool-metadata extensions/apps-view-content extensions/apps-view-exists extensions/apps-view-listed
  extensions/apps-view-metadata extensions/tasks-any-connection extensions/tasks-any-replica extensions/tasks-cancel
  extensions/tasks-cancel-ended extensions/tasks-failure-message extensions/tasks-final extensions/tasks-headers
  extensions/tasks-ids extensions/tasks-input-first extensions/tasks-input-keys extensions/tasks-listen-negotiated
  extensions/tasks-methods-negotiated extensions/tasks-negotiated extensions/tasks-not-in-2025
  extensions/tasks-notifications extensions/tasks-old-capability extensions/tasks-old-methods
  extensions/tasks-old-parameter extensions/tasks-outcome extensions/tasks-partial-update extensions/tasks-readable
  extensions/tasks-required extensions/tasks-shapes extensions/tasks-stray-answers extensions/tasks-stray-members
  extensions/tasks-unknown-change extensions/tasks-unknown-read extensions/tasks-update handshake/advertised-versions
  handshake/discover handshake/initialize handshake/initialize-names-versions handshake/malformed-version handshake/ping
  handshake/ping-before-initialized handshake/ping-empty handshake/quiet-before-initialized handshake/result-shape
  handshake/server-info handshake/supported-versions handshake/survives-discover handshake/undeclared-completions
  handshake/undeclared-list handshake/unknown-version handshake/unsupported-version handshake/unsupported-version-data
  handshake/unsupported-version-first handshake/version-echoed handshake/version-latest handshake/version-real
  handshake/version-respected headers/listen-validated headers/malformed-value headers/method-matches
  headers/method-required headers/mismatch-error headers/name-decoded headers/name-matches headers/name-required
  headers/names-ignore-case headers/param-absent headers/param-accepted headers/param-characters headers/param-matches
  headers/param-numeric headers/param-required headers/param-unknown-ignored headers/param-without-argument
  headers/retry-validated headers/version-matches headers/version-matches-on-calls headers/version-required
  http/accept-forms http/accepted-status http/content-type http/content-type-forms http/event-format http/event-type
  http/get-delete-refused http/last-event-id-ignored http/missing-capability-status http/missing-meta-status
  http/no-buffering http/no-session-id http/origin http/origin-in-session http/origin-lookalikes http/origin-null
  http/origin-on-listen http/origin-status http/result-status http/session-id-ignored http/stream-ends
  http/stream-related http/unknown-method-status http/unsupported-version-status http/version-header
  http/version-header-absent http/version-header-assumed http/version-header-everywhere input-required/abandoned-flow
  input-required/altered-state-answered input-required/declared-capability input-required/extra-answer
  input-required/forged-state input-required/interleaved-flows input-required/malformed-answer
  input-required/missing-answer input-required/missing-later-answer input-required/not-empty
  input-required/refusal-handled input-required/request-kinds input-required/retry-completes
  input-required/signature-verified input-required/state-of-another-request input-required/state-of-other-arguments
  input-required/state-string input-required/supported-methods input-required/tampered-state input-required/unique-keys
  logging/declared logging/invalid-request-level logging/invalid-session-level logging/level-respected logging/message
  logging/no-credentials logging/opt-in logging/request-level logging/request-scoped logging/set-level
  messages/annotations messages/any-id messages/base64 messages/batch messages/batch-without-requests
  messages/content-type messages/embedded-resource messages/envelope messages/extension-fallback messages/extension-keys
  messages/extra-members messages/icon-scheme messages/icon-sizes messages/icon-source messages/id-echo
  messages/last-modified messages/meta-keys messages/meta-reserved messages/meta-reverse-dns messages/mime-type
  messages/no-batch-sent messages/notification-no-id messages/notifications-unanswered messages/one-response
  messages/optional-arguments messages/request-ids messages/requests-without-ids messages/result-type
  messages/roots-changed messages/schema messages/strict-json messages/trace-context messages/unique-keys
  messages/unknown-capabilities messages/unknown-notifications messages/uri messages/utf-8 messages/within-limits
  official/caching official/completion-complete official/dns-rebinding-protection official/elicitation-sep1034-defaults
  official/elicitation-sep1330-enums official/input-required-result-basic-elicitation
  official/input-required-result-basic-list-roots official/input-required-result-basic-sampling
  official/input-required-result-capability-check official/input-required-result-ignore-extra-params
  official/input-required-result-missing-input-response official/input-required-result-multi-round
  official/input-required-result-multiple-input-requests official/input-required-result-non-tool-request
  official/input-required-result-request-state official/input-required-result-result-type
  official/input-required-result-tampered-state official/input-required-result-unsupported-methods
  official/input-required-result-validate-input official/logging-set-level official/ping
  official/prompts-get-embedded-resource official/prompts-get-simple official/prompts-get-with-args
  official/prompts-get-with-image official/prompts-list official/resources-list official/resources-read-binary
  official/resources-read-text official/resources-subscribe official/resources-templates-read
  official/resources-unsubscribe official/sep-2164-resource-not-found official/server-initialize
  official/server-sse-multiple-streams official/server-stateless official/tools-call-audio
  official/tools-call-elicitation official/tools-call-embedded-resource official/tools-call-error
  official/tools-call-image official/tools-call-mixed-content official/tools-call-sampling
  official/tools-call-simple-text official/tools-call-with-logging official/tools-call-with-progress official/tools-list
  pagination/cursor-accepted pagination/empty-cursor pagination/invalid-cursor pagination/no-duplicates
  pagination/stable-cursors pagination/terminates progress/increases progress/known-token progress/notification-shape
  progress/stops progress/token-accepted progress/token-values prompts/arguments-optional prompts/embedded-mime-type
  prompts/get prompts/list prompts/listed-usable prompts/missing-argument prompts/mistyped-argument
  prompts/optional-means-optional prompts/result-shape prompts/unique-names prompts/unknown-prompt resources/blob
  resources/invalid-uri resources/list resources/listed-readable resources/mime-type resources/not-found
  resources/not-found-in-template resources/not-found-legacy resources/one-body resources/read resources/read-uri
  resources/result-shape resources/size resources/templates-list resources/unique-uris resources/uri
  resources/uri-template sessions/delete sessions/ended sessions/event-id-unique sessions/get sessions/get-no-responses
  sessions/get-unrelated sessions/id-accepted sessions/id-characters sessions/id-required sessions/id-secure
  sessions/no-broadcast sessions/no-early-priming sessions/one-get-stream sessions/priming-event
  sessions/replay-same-stream sessions/resume-after-close sessions/resumed-event-ids sessions/retry-before-close
  sessions/unknown sse/endpoint-event sse/event-format sse/message-events sse/origin sse/origin-on-stream
  sse/post-accepted sse/stream statelessness/answers-not-remembered statelessness/any-request-first
  statelessness/capabilities-not-carried statelessness/capabilities-required statelessness/client-info-optional
  statelessness/cursor-on-any-connection statelessness/explicit-state statelessness/id-reuse
  statelessness/identity-not-carried statelessness/interleaved-metadata statelessness/lists-agree
  statelessness/lists-agree-when-new statelessness/lists-ignore-client-info statelessness/lists-unchanged-by-requests
  statelessness/log-level-not-carried statelessness/meta-not-carried statelessness/meta-required-over-http
  statelessness/missing-capability statelessness/missing-capability-data statelessness/missing-capability-fixture
  statelessness/missing-capability-not-tool-error statelessness/no-server-requests statelessness/removed-methods
  statelessness/retry-after-restart statelessness/retry-meta-checked statelessness/retry-on-any-instance
  statelessness/round-robin statelessness/version-not-carried statelessness/version-required-on-stdio
  statelessness/version-required-over-http stdio/exits-on-eof stdio/one-per-line stdio/only-messages stdio/reads-lines
  stdio/stderr-utf-8 subscriptions/acknowledged-first subscriptions/acknowledged-subset subscriptions/cancelled
  subscriptions/concurrent subscriptions/filter-respected subscriptions/graceful-close subscriptions/list-changed
  subscriptions/list-changed-declared subscriptions/listen subscriptions/metadata-checked
  subscriptions/nothing-to-deliver subscriptions/only-when-listening subscriptions/second-change
  subscriptions/session-list-changed subscriptions/session-updated subscriptions/subscribe subscriptions/subscription-id
  subscriptions/teardown-notice subscriptions/updated subscriptions/updated-only-subscribed
  subscriptions/version-header-checked tasks/cancel tasks/cancel-ended tasks/cancel-unknown-task tasks/client-capability
  tasks/create tasks/error-result tasks/failure-message tasks/final tasks/forbidden-tool tasks/id-from-params tasks/ids
  tasks/input-required tasks/invalid-cursor tasks/list tasks/list-needs-identity tasks/progress tasks/readable
  tasks/related-task tasks/related-task-omitted tasks/required-tool tasks/result tasks/result-waits tasks/shapes
  tasks/undeclared-ignored tasks/unknown-task tool-schemas/header-annotations tool-schemas/header-not-sensitive
  tool-schemas/input-object tool-schemas/known-dialect tool-schemas/name-form tool-schemas/name-unique
  tool-schemas/output-object tool-schemas/portable-patterns tool-schemas/property-objects
  tool-schemas/references-resolve tool-schemas/satisfiable tool-schemas/self-contained tool-schemas/valid
  tools/any-arguments-answered tools/arguments-are-an-object tools/arguments-optional tools/embedded-needs-resources
  tools/errors-fit-schema tools/failure-is-flagged tools/failures-are-results tools/generated-results-fit
  tools/invalid-arguments-refused tools/list tools/list-shape tools/listed-tools-exist tools/name-case
  tools/no-silent-repair tools/result-shape tools/results-fit-schema tools/stable-order tools/structured-as-text
  tools/unknown-tool tools/unknown-tool-code
requirements: |
  authorization.audience authorization.canonical-uri authorization.challenge authorization.challenge-link
  authorization.challenge-scope authorization.client-id-documents authorization.default-endpoints
  authorization.dynamic-registration authorization.flow authorization.flow-advice authorization.https
  authorization.insufficient-scope authorization.issuer-matches authorization.no-offline-access authorization.oauth
  authorization.own-scheme authorization.pkce authorization.resource-matches authorization.resource-metadata
  authorization.resource-metadata-form authorization.scope-hierarchy authorization.scope-strategy
  authorization.server-metadata authorization.server-metadata-form authorization.third-parties
  authorization.token-custody authorization.token-validated authorization.unauthorized-status caching.access-control
  caching.hints caching.none-on-input-required caching.same-scope-across-pages caching.scope caching.ttl
  cancellation.disconnect-cancels cancellation.disconnect-is-not-cancel cancellation.housekeeping
  cancellation.invalid-ignored cancellation.no-notifications cancellation.no-response cancellation.only-subscriptions
  cancellation.own-requests cancellation.races cancellation.stopped client-features.declared-capability
  client-features.elicitation-complete client-features.elicitation-https client-features.elicitation-id-unique
  client-features.elicitation-identity client-features.elicitation-mode client-features.elicitation-no-links
  client-features.elicitation-no-secrets client-features.elicitation-refusal client-features.elicitation-request
  client-features.elicitation-required-error client-features.elicitation-third-parties
  client-features.elicitation-url-private client-features.elicitation-validates client-features.roots-respected
  client-features.roots-unavailable client-features.sampling-context client-features.sampling-data
  client-features.sampling-loop-limit client-features.sampling-not-retained client-features.sampling-request
  client-features.sampling-results-alone client-features.sampling-results-match
  client-features.sampling-structured-result client-features.sampling-tools-declared client-features.sampling-validates
  completion.capability completion.complete completion.max-values completion.missing-argument completion.relevance
  completion.safeguards completion.totals completion.unknown-prompt completion.unsupported completion.validates-input
  errors.application-range errors.concise-message errors.defined-meaning errors.internal-error errors.legacy-range
  errors.reserved-range errors.retired-codes extensions.apps-content extensions.apps-fallback
  extensions.apps-tool-metadata extensions.apps-view-content extensions.apps-view-exists extensions.apps-view-listed
  extensions.apps-view-metadata extensions.tasks-any-connection extensions.tasks-any-replica extensions.tasks-cancel
  extensions.tasks-failure-message extensions.tasks-final extensions.tasks-headers extensions.tasks-ids
  extensions.tasks-input-first extensions.tasks-input-keys extensions.tasks-isolation
  extensions.tasks-methods-negotiated extensions.tasks-negotiated extensions.tasks-not-in-2025
  extensions.tasks-notifications extensions.tasks-outcome extensions.tasks-readable extensions.tasks-replaces-2025
  extensions.tasks-required extensions.tasks-shapes extensions.tasks-stray-answers extensions.tasks-stray-members
  extensions.tasks-unknown-change extensions.tasks-unknown-read extensions.tasks-update handshake.discover
  handshake.discover-versions handshake.initialize handshake.initialize-names-versions handshake.ping
  handshake.ping-policy handshake.quiet-before-initialized handshake.request-timeouts handshake.server-info
  handshake.survives-discover handshake.unsupported-version handshake.unsupported-version-data handshake.version-echo
  handshake.version-fallback handshake.version-latest handshake.version-respected headers.base64-decoded
  headers.base64-markers headers.intermediaries headers.invalid-value headers.method-matches headers.method-required
  headers.mismatch-error headers.name-matches headers.name-required headers.names-ignore-case headers.param-absent
  headers.param-matches headers.param-numeric headers.param-required headers.param-unknown-ignored
  headers.param-without-argument headers.version-matches headers.version-required headers.whitespace http.accept-forms
  http.authentication http.content-type http.endpoint http.event-format http.event-type http.get-delete-refused
  http.last-event-id-ignored http.localhost-binding http.media-type-parameters http.missing-capability-status
  http.missing-meta-status http.no-buffering http.notification-accepted http.origin http.origin-null http.origin-status
  http.refusal-status http.response-accepted http.session-id-ignored http.stream-ends http.stream-has-response
  http.stream-related http.success-status http.unknown-method-status http.unsupported-version-status http.version-header
  http.version-header-absent input-required.asks-again input-required.declared-capability
  input-required.ignores-extra-responses input-required.not-empty input-required.request-kinds
  input-required.retry-completes input-required.retry-independent input-required.retry-not-assumed
  input-required.state-bound-to-principal input-required.state-bound-to-request input-required.state-expires
  input-required.state-single-use input-required.state-string input-required.state-untrusted
  input-required.state-verified input-required.supported-methods input-required.unique-keys
  input-required.validates-responses jsonrpc.any-id jsonrpc.batch jsonrpc.batch-empty jsonrpc.envelope
  jsonrpc.error-object jsonrpc.id-echo jsonrpc.invalid-params jsonrpc.invalid-params-code jsonrpc.invalid-request
  jsonrpc.invalid-request-code jsonrpc.method-not-found jsonrpc.no-batch-sent jsonrpc.no-reply-to-notification
  jsonrpc.notification-no-id jsonrpc.null-id jsonrpc.one-response jsonrpc.parse-error jsonrpc.parse-error-code
  jsonrpc.request-id jsonrpc.response-required jsonrpc.strict-envelope jsonrpc.survives-bad-input jsonrpc.unreadable-id
  logging.capability logging.housekeeping logging.invalid-level logging.level-accepted logging.level-respected
  logging.message logging.no-secrets logging.opt-in logging.request-scoped logging.set-level messages.annotations
  messages.base64 messages.content-type messages.embedded-resource messages.extension-fallback messages.extension-key
  messages.extra-members messages.icon-scheme messages.icon-sizes messages.icon-source messages.json
  messages.last-modified messages.meta-assumptions messages.meta-key messages.meta-reserved messages.meta-reverse-dns
  messages.mime-type messages.optional-members messages.result-type messages.schema messages.trace-context
  messages.unique-keys messages.uri messages.utf-8 pagination.cursor-accepted pagination.empty-cursor
  pagination.invalid-cursor pagination.no-duplicates pagination.stable-cursors pagination.terminates
  progress.housekeeping progress.increases progress.known-token progress.own-tokens progress.stops
  progress.token-accepted prompts.capability prompts.embedded-mime-type prompts.get prompts.injection prompts.list
  prompts.listed-usable prompts.missing-argument prompts.name-unique prompts.unknown-prompt prompts.validates-arguments
  resources.access-control resources.blob resources.capability resources.https-fetchable resources.list
  resources.listed-readable resources.mime-type resources.not-found resources.not-found-in-template
  resources.not-found-legacy resources.one-body resources.path-traversal resources.read resources.read-uri
  resources.size resources.templates-list resources.uri resources.uri-template resources.uri-unique
  resources.validates-uri sessions.delete sessions.ended sessions.event-id-names-stream sessions.event-id-unique
  sessions.get sessions.get-no-responses sessions.get-unrelated sessions.id-accepted sessions.id-characters
  sessions.id-required sessions.id-secure sessions.no-broadcast sessions.no-early-priming sessions.priming-event
  sessions.replay-same-stream sessions.resume-after-close sessions.retry-before-close sessions.unknown
  sse.authentication sse.endpoint-event sse.event-format sse.localhost-binding sse.message-events sse.origin
  sse.post-accepted sse.stream statelessness.any-connection statelessness.client-info-ignored
  statelessness.client-info-optional statelessness.deprecated-features statelessness.explicit-state
  statelessness.id-reuse statelessness.interleaving statelessness.lists-do-not-vary statelessness.meta-required
  statelessness.missing-capability statelessness.missing-capability-data statelessness.missing-capability-tool-error
  statelessness.no-carried-context statelessness.no-handshake statelessness.no-server-requests
  statelessness.removed-methods stdio.credentials stdio.exit-on-eof stdio.one-per-line stdio.only-messages
  stdio.reads-lines stdio.stderr-utf-8 subscriptions.acknowledged-first subscriptions.acknowledged-subset
  subscriptions.cancelled subscriptions.concurrent subscriptions.empty-filter subscriptions.filter-respected
  subscriptions.graceful-close subscriptions.list-changed subscriptions.list-changed-declared subscriptions.listen
  subscriptions.only-when-listening subscriptions.subscribe subscriptions.subscription-id subscriptions.teardown-notice
  subscriptions.updated subscriptions.updated-only-subscribed tasks.cancel tasks.cancel-by-request tasks.cancel-ended
  tasks.client-capability tasks.create tasks.create-promptly tasks.failure-message tasks.final tasks.forbidden-tool
  tasks.get-without-stream tasks.housekeeping tasks.id-from-params tasks.ids tasks.input-required tasks.internal-error
  tasks.invalid-cursor tasks.isolation tasks.list tasks.list-needs-identity tasks.list-paginated tasks.progress
  tasks.readable tasks.related-task tasks.related-task-omitted tasks.required-tool tasks.result tasks.shapes
  tasks.undeclared-ignored tasks.unknown-task tool-schemas.dialect-applied tool-schemas.dialect-support
  tool-schemas.dialects-documented tool-schemas.external-references tool-schemas.header-annotation
  tool-schemas.header-not-sensitive tool-schemas.input-object tool-schemas.name-form tool-schemas.name-unique
  tool-schemas.no-network-references tool-schemas.output-object tool-schemas.portable-patterns
  tool-schemas.property-objects tool-schemas.recommended-dialect tool-schemas.references-resolve
  tool-schemas.satisfiable tool-schemas.valid tool-schemas.validation-bounds tools.arguments-optional tools.call
  tools.capability tools.embedded-needs-resources tools.execution-error tools.list tools.name-case
  tools.no-silent-repair tools.safeguards tools.stable-order tools.structured-as-text tools.structured-conforms
  tools.structured-on-error tools.unknown-tool tools.unknown-tool-code tools.validates-input
subjects: lists named-requests prompts requests resources tools
facts: |
  capabilities client_capabilities fixtures handshakes host introduction local meta origin probe restartable revision
  session url
