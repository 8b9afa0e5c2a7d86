scenarios:
  - id: caching:tools-list
    title: The four lists and a read have valid cache hints
    needs: &stateless {revisions: stateless}
    steps:
      - send: tools/list
        save: sep-2549-tools-list-caching-hints
        expect: &hinted
          result: {ttlMs: {$$exists: true}, cacheScope: {$$exists: true}}
      - check: $sep-2549-tools-list-caching-hints.result
        save: sep-2549-ttl-non-negative
        expect: &lifetime {ttlMs: {$$type: integer, $$min: 0}}
      - check: $sep-2549-tools-list-caching-hints.result
        save: sep-2549-cache-scope-valid
        expect: &scope {cacheScope: {$$anyOf: [public, private]}}

  - id: caching:prompts-list
    needs: *stateless
    steps:
      - send: prompts/list
        save: sep-2549-prompts-list-caching-hints
        expect: *hinted
      - {check: $sep-2549-prompts-list-caching-hints.result, save: sep-2549-ttl-non-negative, expect: *lifetime}
      - {check: $sep-2549-prompts-list-caching-hints.result, save: sep-2549-cache-scope-valid, expect: *scope}

  - id: caching:resources-list
    needs: *stateless
    steps:
      - send: resources/list
        save: sep-2549-resources-list-caching-hints
        expect: *hinted
      - {check: $sep-2549-resources-list-caching-hints.result, save: sep-2549-ttl-non-negative, expect: *lifetime}
      - {check: $sep-2549-resources-list-caching-hints.result, save: sep-2549-cache-scope-valid, expect: *scope}

  - id: caching:resources-templates-list
    needs: *stateless
    steps:
      - send: resources/templates/list
        save: sep-2549-resources-templates-list-caching-hints
        expect: *hinted
      - {check: $sep-2549-resources-templates-list-caching-hints.result, save: sep-2549-ttl-non-negative, expect: *lifetime}
      - {check: $sep-2549-resources-templates-list-caching-hints.result, save: sep-2549-cache-scope-valid, expect: *scope}

  - id: caching:resources-read
    needs: {revisions: stateless, capabilities: {resources: {}}}
    steps:
      - send: resources/list
        assume: {result: {resources: {$$first: {uri: {$$type: string}}}}}
        save: listed
      - send: resources/read
        params: {uri: $listed.result.resources.0.uri}
        save: sep-2549-resources-read-caching-hints
        expect: *hinted
      - {check: $sep-2549-resources-read-caching-hints.result, save: sep-2549-ttl-non-negative, expect: *lifetime}
      - {check: $sep-2549-resources-read-caching-hints.result, save: sep-2549-cache-scope-valid, expect: *scope}
