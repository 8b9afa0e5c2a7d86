methods:
  roots/list ..2025-11-25:
    from: [server]
    result: Roots
  notifications/roots/list_changed ..2025-11-25:
    from: [client]

types:
  Roots:
    roots: list of Root
  Root:
    $$is: WithMeta
    name?: string
    uri:
      $$is: Uri
      $$prose: {$$schema: {pattern: '^file://'}, $$says: 'must start with file://'}
