methods:
  resources/list:
    from: [client]
    params?: PageRequest
    result:
      $$is: Page
      resources: list of Resource
  resources/templates/list:
    from: [client]
    params?: PageRequest
    result:
      $$is: Page
      resourceTemplates: list of ResourceTemplate
  resources/read:
    from: [client]
    params:
      $$is: Retried
      uri: Uri
    result:
      $$is: Cached
      contents: list of ResourceBody
  notifications/resources/list_changed:
    from: [server]

types:
  Resource:
    $$is: Listed and Annotated
    uri: Uri
    mimeType?: string
    size?: number
  ResourceTemplate:
    $$is: Listed and Annotated
    uriTemplate: UriTemplate
    mimeType?: string
  ResourceBody:
    $$is: WithMeta
    uri: Uri
    mimeType?: string
    # Either member makes a body, whatever the other holds: `text: null` beside a blob is valid.
    $$branches:
      - {if: {blob: string}, then: {blob: Base64}}
      - {if: {text: any}, then: {text: string}}
      - {if: {blob: any}, then: {blob: string}}
      - {if: object, then: {$$is: never, $$says: must have text or blob}}
