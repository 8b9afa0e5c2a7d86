# io.modelcontextprotocol/ui, also called MCP Apps.

scenarios:
  - id: apps-tool-metadata
    title: A tool names its view by a ui:// URI, and has a known visibility
    checks: extensions.apps-tool-metadata
    each: {tool: app-tools}
    steps:
      - check: $tool.listed._meta
        expect:
          ui/resourceUri: &uri {$$anyOf: [&absent {$$exists: false}, {$$matches: "^ui://"}]}
      - check: {$$merge: [{ui: {}}, $tool.listed._meta]}
        expect:
          ui:
            resourceUri: *uri
            visibility: {$$anyOf: [*absent, {$$type: array, $$every: {$$anyOf: [model, app]}}]}
        otherwise: resourceUri must start with ui://, and visibility may list only model and app

  - id: apps-view-exists
    title: Each view can be read
    checks: extensions.apps-view-exists
    implied-by: resources/read
    each: {view: app-views}
    steps:
      - send: resources/read
        params: {uri: $view.uri}
        meta: $view.meta
        answers: {}
        expect:
          result: {contents: {$$contains: {uri: $view.uri}}}
        otherwise: a host needs contents with that URI to show the view

  - id: apps-view-content
    title: Each view is HTML of type text/html;profile=mcp-app
    checks: extensions.apps-view-content
    each: {view: app-views}
    steps:
      - &reading
        send: resources/read
        params: {uri: $view.uri}
        meta: $view.meta
        answers: {}
        save: read
        assume:
          result: {contents: {$$first: {uri: $view.uri}}}
      - check: $read.result.contents.0
        expect:
          mimeType: text/html;profile=mcp-app
          # Any tag will do: a document that is shown from srcdoc may leave out even its doctype.
          $$anyOf: [{text: {$$matches: "<[A-Za-z!]"}}, {blob: {$$size: {$$min: 1}}}]
        otherwise: the view is not an HTML document of that type

  - id: apps-view-metadata
    title: Each view's policy and settings are well formed
    checks: extensions.apps-view-metadata
    each: {view: app-views}
    steps:
      - *reading
      # Each member is optional, so each level is laid over valid defaults.
      - check: {$$merge: [{_meta: {}}, $read.result.contents.0]}
        save: content
      - check: {$$merge: [{ui: {}}, $content._meta]}
        save: meta
        expect: {ui: {$$type: object}}
      - check: {$$merge: [{domain: "", prefersBorder: true, permissions: {}, csp: {}}, $meta.ui]}
        save: ui
        expect:
          domain: {$$type: string}
          prefersBorder: {$$type: boolean}
          permissions: {$$type: object, $$every: {$$type: object}}
          csp: {$$type: object}
      - check: {$$merge: [{connectDomains: [], resourceDomains: [], frameDomains: [], baseUriDomains: []}, $ui.csp]}
        expect:
          connectDomains: &origins {$$type: array, $$every: {$$type: string}}
          resourceDomains: *origins
          frameDomains: *origins
          baseUriDomains: *origins

  - id: apps-view-listed
    title: A listed view has the type text/html;profile=mcp-app
    checks: extensions.apps-view-listed
    implied-by: extensions/apps-view-content
    each: {view: listed-app-views}
    steps:
      - check: $view.listed
        expect: {mimeType: text/html;profile=mcp-app}

  - id: apps-content
    title: A tool that has a view returns content too
    checks: extensions.apps-content
    each: {tool: app-calls}
    steps:
      - &shown
        send: tools/call
        params: $tool.params
        meta: $tool.meta
        answers: $tool.answers
        save: shown
        assume:
          result: {isError: {$$not: true}}
      - check: $shown.result
        expect:
          content: {$$size: {$$min: 1}}

  - id: apps-fallback
    title: A tool that has a view gives text to a client without the extension
    checks: extensions.apps-fallback
    implied-by: extensions/apps-content
    each: {tool: app-calls}
    steps:
      - *shown
      - send: tools/call
        params: $tool.params
        answers: $tool.answers
        expect:
          result: {isError: {$$not: true}, content: {$$contains: {type: text}}}
        otherwise: without the extension, it gives no text
