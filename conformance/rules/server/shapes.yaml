# Turns what the message schemas (../spec/messages/) find into rules. The first row that fits a problem, among those
# whose requirement binds the revision, reports it; so the most telling rows come first.
#
#   over            the kinds of message that it goes over, or all. A kind is a method (its request, notification or
#                   result), `error`, or a resultType other than "complete"
#   holds           a pattern that a message must contain for the row to have anything to judge
#   at              a pattern for the JSON pointer of a problem
#   keywords        the keywords of JSON Schema, one of which must have found the problem
#   absent          why a server may send no such message; the rule is then skipped, not untested
#   implied-by      checks whose failure explains this one's
#   single-message  it also judges a conversation whose handshake was not recorded

- id: errors/error-object
  title: Each error has an integer code and a string message
  checks: jsonrpc.error-object
  single-message: true
  over: [error]
  at: ^/error(/code|/message)?$

- id: errors/error-data
  title: Errors that the protocol defines carry the data that it gives them
  checks: messages.schema
  single-message: true
  over: [error]
  holds: '-320(21|22|42)'
  implied-by: [statelessness/missing-capability-data]
  absent: the server sent no error whose data the protocol defines

- id: messages/result-type
  title: Each result has a known resultType
  checks: messages.result-type
  holds: '"result"'
  at: ^/result/resultType$

- id: extensions/tasks-shapes
  title: Tasks and their acknowledgements fit the extension's schema
  checks: extensions.tasks-shapes
  over: [task, tasks/get, tasks/update, tasks/cancel, notifications/tasks]
  at: &payload ^(?!/result/_meta)  # a flaw there shows on every method, and is one finding
  absent: &no-tasks the server showed no task

- id: tasks/shapes
  title: Tasks fit the schema
  checks: tasks.shapes
  over: [task, tasks/get, tasks/list, tasks/cancel, notifications/tasks/status]
  at: *payload
  absent: *no-tasks

- id: caching/hints
  title: Cacheable results carry ttlMs and cacheScope
  checks: caching.hints
  over: &cacheable [server/discover, tools/list, prompts/list, resources/list, resources/templates/list, resources/read]
  at: ^/result/(ttlMs|cacheScope)$
  keywords: [required]

- id: caching/ttl
  title: ttlMs is an integer that is not negative
  checks: caching.ttl
  over: *cacheable
  at: ^/result/ttlMs$

- id: caching/scope
  title: cacheScope is public or private
  checks: caching.scope
  over: *cacheable
  at: ^/result/cacheScope$

- id: tool-schemas/input-object
  title: Each tool has an inputSchema of type object
  checks: tool-schemas.input-object
  single-message: true
  over: [tools/list]
  holds: '"name"'
  at: ^/result/tools/\d+/inputSchema(/type)?$
  absent: &no-tools the server lists no tools

- id: tool-schemas/output-object
  title: Each outputSchema is of type object
  checks: tool-schemas.output-object
  single-message: true
  over: [tools/list]
  holds: '"outputSchema"'
  at: ^/result/tools/\d+/outputSchema(/type)?$
  absent: no tool has an outputSchema

- id: tool-schemas/property-objects
  title: The properties of a tool's schemas are described by objects
  checks: tool-schemas.property-objects
  single-message: true
  over: [tools/list]
  holds: '"properties"'
  at: ^/result/tools/\d+/(in|out)putSchema/properties/
  absent: no tool's schema has properties

- id: messages/icon-source
  title: Each icon's src is a URI
  checks: messages.icon-source
  single-message: true
  holds: '"icons"'
  at: /icons/\d+/src$
  absent: the server sent no icons

- id: messages/annotations
  title: Annotations have a priority from 0 to 1 and an audience of roles
  checks: messages.annotations
  single-message: true
  holds: '"(priority|audience)"'
  at: /annotations/(priority|audience)
  absent: the server sent no priority or audience

- id: resources/uri
  title: Resource URIs are valid
  checks: resources.uri
  single-message: true
  over: [resources/list, resources/read, notifications/resources/updated]
  holds: '"uri"'
  at: /uri$
  keywords: [format]
  absent: &no-resources the server lists no resources

- id: resources/uri-template
  title: URI templates are valid
  checks: resources.uri-template
  single-message: true
  over: [resources/templates/list]
  holds: '"name"'
  at: /uriTemplate$
  absent: the server lists no templates

- id: resources/blob
  title: Binary contents are base64
  checks: resources.blob
  single-message: true
  over: [resources/read]
  holds: '"blob"'
  at: /blob$
  absent: no resource that was read is binary

- id: messages/embedded-resource
  title: An embedded resource has a URI, and text or a base64 blob
  checks: messages.embedded-resource
  single-message: true
  holds: '"resource"'
  at: /content(/\d+)?/resource(/uri|/text|/blob)?$
  absent: the server embedded no resource

- id: messages/base64
  title: Image and audio data is base64
  checks: messages.base64
  single-message: true
  holds: &media '"(image|audio)"'
  at: /content(/\d+)?/data$
  absent: &no-media the server sent no image or audio

- id: messages/mime-type
  title: Images and audio name a media type
  checks: messages.mime-type
  single-message: true
  holds: *media
  at: /content(/\d+)?/mimeType$
  keywords: [required, pattern, not]
  absent: *no-media

- id: messages/content-type
  title: Content blocks are of a type that the revision has
  checks: messages.content-type
  single-message: true
  holds: '"content"'
  at: /content(/\d+)?/type$
  absent: the server sent no content blocks

- id: completion/max-values
  title: A completion has at most 100 values
  checks: completion.max-values
  over: [completion/complete]
  keywords: [maxItems]
  absent: &no-completion the server completed nothing

- id: logging/message
  title: Log notifications have a level and data
  checks: logging.message
  single-message: true
  over: [notifications/message]
  absent: the server sent no log notification

- id: input-required/not-empty
  title: A result that asks for input has requests or a state
  checks: input-required.not-empty
  over: [input_required]
  at: ^/result$
  absent: &no-asking the server never asked for input

- id: input-required/state-string
  title: requestState is a string
  checks: input-required.state-string
  over: [input_required]
  holds: '"requestState"'
  at: ^/result/requestState$
  absent: the server sent no requestState

- id: input-required/request-kinds
  title: Each input request is an elicitation, sampling or roots request
  checks: input-required.request-kinds
  over: [input_required]
  at: ^/result/inputRequests(/[^/]*(/method|/params)?)?$
  absent: *no-asking

- id: client-features/sampling-request
  title: Sampling requests are well formed
  checks: client-features.sampling-request
  over: [sampling/createMessage, input_required]
  holds: sampling\\?/createMessage
  at: "/params($|/(messages|maxTokens|systemPrompt|temperature|stopSequences|includeContext|metadata|model|tool))"
  absent: the server asked for no sampling

- id: client-features/elicitation-request
  title: Elicitations are well formed
  checks: client-features.elicitation-request
  over: [elicitation/create, input_required]
  holds: elicitation\\?/create
  at: /params($|/(mode|message|url|elicitationId|requestedSchema))
  absent: the server elicited nothing

- id: messages/uri
  title: Links and other members that are typed as URIs hold valid ones
  checks: messages.uri
  single-message: true
  holds: '"(resource_link|websiteUrl)"'
  keywords: [format]
  absent: the server sent no resource link or website

# What is left, by the area that it belongs to.

- id: handshake/result-shape
  title: The server's introduction fits the schema
  checks: messages.schema
  single-message: true
  over: [initialize, server/discover]
  at: *payload

- id: tools/list-shape
  title: Tool lists fit the schema
  checks: messages.schema
  single-message: true
  over: [tools/list]
  at: *payload
  absent: *no-tools

- id: tools/result-shape
  title: Tool results fit the schema
  checks: messages.schema
  single-message: true
  over: [tools/call]
  at: *payload
  absent: no tool was called

- id: prompts/result-shape
  title: Prompts and their list fit the schema
  checks: messages.schema
  single-message: true
  over: [prompts/list, prompts/get]
  at: *payload
  absent: the server lists no prompts

- id: resources/result-shape
  title: Resources, templates and their lists fit the schema
  checks: messages.schema
  single-message: true
  over: [resources/list, resources/templates/list, resources/read]
  at: *payload
  absent: *no-resources

- id: completion/result-shape
  title: Completions fit the schema
  checks: messages.schema
  single-message: true
  over: [completion/complete]
  at: *payload
  absent: *no-completion

- id: progress/notification-shape
  title: Progress notifications fit the schema
  checks: messages.schema
  single-message: true
  over: [notifications/progress]
  absent: the server reported no progress

- id: messages/schema
  title: All other messages and members fit the schema
  checks: messages.schema
  single-message: true
