scenarios:
  - id: caching
    title: The four lists and a read have valid cache hints
    needs: &stateless {revisions: stateless}
    steps:
      - send: tools/list
        reported-as: sep-2549-tools-list-caching-hints
        save: listed
        expect: &hinted
          result: {ttlMs: {$$exists: true}, cacheScope: {$$exists: true}}
      - check: $listed.result
        reported-as: sep-2549-ttl-non-negative
        expect: &lifetime {ttlMs: {$$type: integer, $$min: 0}}
      - check: $listed.result
        reported-as: sep-2549-cache-scope-valid
        expect: &scope {cacheScope: {$$anyOf: [public, private]}}

  - id: caching
    needs: *stateless
    steps:
      - send: prompts/list
        reported-as: sep-2549-prompts-list-caching-hints
        save: listed
        expect: *hinted
      - {check: $listed.result, reported-as: sep-2549-ttl-non-negative, expect: *lifetime}
      - {check: $listed.result, reported-as: sep-2549-cache-scope-valid, expect: *scope}

  - id: caching
    needs: *stateless
    steps:
      - send: resources/list
        reported-as: sep-2549-resources-list-caching-hints
        save: listed
        expect: *hinted
      - {check: $listed.result, reported-as: sep-2549-ttl-non-negative, expect: *lifetime}
      - {check: $listed.result, reported-as: sep-2549-cache-scope-valid, expect: *scope}

  - id: caching
    needs: *stateless
    steps:
      - send: resources/templates/list
        reported-as: sep-2549-resources-templates-list-caching-hints
        save: listed
        expect: *hinted
      - {check: $listed.result, reported-as: sep-2549-ttl-non-negative, expect: *lifetime}
      - {check: $listed.result, reported-as: sep-2549-cache-scope-valid, expect: *scope}

  - id: caching
    needs: {revisions: stateless, capabilities: {resources: {}}}
    steps:
      - send: resources/list
        assume: {result: {resources: {$$first: {uri: {$$type: string}}}}}
        save: listed
      - send: resources/read
        params: {uri: $listed.result.resources.0.uri}
        reported-as: sep-2549-resources-read-caching-hints
        save: read
        expect: *hinted
      - {check: $read.result, reported-as: sep-2549-ttl-non-negative, expect: *lifetime}
      - {check: $read.result, reported-as: sep-2549-cache-scope-valid, expect: *scope}
