# What all messages share. ../notation.py explains the notation of the files in this folder.

types:
  Request:
    params? ..2025-11-25:
      _meta?:
        progressToken?: Id
    params 2026-07-28..:
      _meta:
        progressToken?: Id
        io.modelcontextprotocol/protocolVersion: string
        io.modelcontextprotocol/clientCapabilities: ClientCapabilities
        io.modelcontextprotocol/clientInfo?: Implementation
        io.modelcontextprotocol/logLevel?: LogLevel
  Notification:
    params?:
      _meta?:
        io.modelcontextprotocol/subscriptionId? 2026-07-28..: Id
  Result:
    _meta?:
      io.modelcontextprotocol/serverInfo? 2026-07-28..: Implementation
  Error:
    code: integer
    message: string

  Id: string or integer
  PageRequest:
    cursor?: string
  Page:
    $$is: Cached
    nextCursor?: string
  Cached:
    ttlMs 2026-07-28..: {$$schema: {type: integer, minimum: 0}}
    cacheScope 2026-07-28..: [public, private]

  Named:
    name: string
    title? 2025-06-18..: string
  WithMeta:
    _meta? 2025-06-18..: object
  WithIcons:
    icons? 2025-11-25..: list of Icon
  Icon:
    src:
      $$is: Uri
      $$prose:
        $$schema: {not: {type: string, pattern: '^data:[^,]*;base64,.*[^A-Za-z0-9+/=%]'}}
        $$says: is a data URI whose base64 is not valid
    mimeType?: string
    sizes?: list of string
    theme?: [light, dark]
  # An entry of a server's list of tools, prompts, resources or templates.
  Listed:
    $$is: Named and WithIcons and WithMeta
    description?: string

  Fraction: {$$schema: {type: number, minimum: 0, maximum: 1}}
  # ISO 8601 allows what RFC 3339 does not, such as a time with no zone.
  Timestamp:
    $$is: string
    $$prose:
      $$schema: {pattern: '^[0-9]{4}-?[0-9]{2}-?[0-9]{2}[Tt ][0-9]{2}[0-9:.,]*(?:[Zz]|[+-][0-9:]+)?$'}
      $$says: is not an ISO 8601 timestamp
  Uri:
    $$is: string
    $$prose: {$$schema: {format: uri}, $$says: is not a valid URI (RFC 3986)}
  UriTemplate:
    $$is: string
    $$prose: {$$schema: {format: uri-template}, $$says: is not a valid URI template (RFC 6570)}
  # The specification names no RFC. Both 2045 and 4648 demand this alphabet and padding; 2045 allows line breaks.
  Base64:
    $$is: string
    $$prose:
      $$schema: {pattern: '^(?:[A-Za-z0-9+/]{4}|\r?\n)*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?(?:\r?\n)?$'}
      $$says: is not valid base64
  MimeType:
    $$is: string
    $$prose:
      $$schema: {pattern: '^[A-Za-z0-9][A-Za-z0-9!#$&^_.+-]*/[A-Za-z0-9][A-Za-z0-9!#$&^_.+-]*(?:[ \t]*;.*)?$'}
      $$says: is not a valid MIME type
