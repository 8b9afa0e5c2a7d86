# The official checks that only warn. A miss here never costs a point.
scenarios:
  - id: tools-list
    reported-as: tools-name-format
    only-warns: true
    steps:
      - send: tools/list
        save: page
        assume: {result: {tools: {$$type: array}}}
      - check: $page.result.tools
        expect: {$$every: {name: {$$matches: '^[A-Za-z0-9_.-]{1,128}\Z'}}}

  - id: tools-list
    reported-as: tools-list-deterministic-order
    only-warns: true
    needs: &stateless {revisions: stateless}
    steps:
      - {list: tools/list, save: before}
      - list: tools/list
        expect: {names: $before.names}

  - id: sep-2164-resource-not-found
    only-warns: true
    needs: *stateless
    steps:
      - send: resources/read
        params: &missing {uri: "test://nonexistent-resource-for-conformance-testing"}
        reported-as: sep-2164-error-code
        save: read
        expect: {error: {code: -32602}}
      - check: $read
        reported-as: sep-2164-data-uri
        expect: {error: {data: *missing}}

  - id: server-stateless
    reported-as: sep-2575-server-identifies-in-result-meta
    only-warns: true
    needs: *stateless
    steps:
      - check: $server.introduction
        expect:
          _meta: {io.modelcontextprotocol/serverInfo: {name: &text {$$size: {$$min: 1}}, version: *text}}

  - id: server-stateless
    reported-as: sep-2575-server-sends-tools-list-changed-on-subscription
    only-warns: true
    needs: {revisions: stateless, capabilities: {tools: {listChanged: true}}, alone: exclusive}
    steps:
      - send: subscriptions/listen
        params: {notifications: {toolsListChanged: true}}
        start: stream
        expect: &open {notifications: {$$size: {$$min: 1}}}
      - {send: tools/call, params: {name: test_trigger_tool_change, arguments: {}}}
      - wait: stream
        expect:
          notifications: {$$contains: {method: notifications/tools/list_changed}}

  - id: server-stateless
    reported-as: sep-2575-server-sends-prompts-list-changed-on-subscription
    only-warns: true
    needs: {revisions: stateless, capabilities: {prompts: {listChanged: true}}, alone: exclusive}
    steps:
      - send: subscriptions/listen
        params: {notifications: {promptsListChanged: true}}
        start: stream
        expect: *open
      - {send: tools/call, params: {name: test_trigger_prompt_change, arguments: {}}}
      - wait: stream
        expect:
          notifications: {$$contains: {method: notifications/prompts/list_changed}}

  - id: input-required-result-missing-input-response
    title: An answer under the wrong key makes the tool ask again
    reported-as: sep-2322-missing-response-rerequests
    only-warns: true
    needs: &elicitation {revisions: stateless, tool: test_input_required_result_elicitation}
    steps:
      - send: tools/call
        params:
          <<: &call {name: test_input_required_result_elicitation, arguments: {}}
          inputResponses: {wrong_key: &stray {action: accept, content: {other: value}}}
        expect:
          result: {resultType: input_required}

  - id: input-required-result-ignore-extra-params
    title: Answers that were not asked for are ignored
    reported-as: sep-2322-ignore-unexpected-params
    only-warns: true
    needs: *elicitation
    steps:
      - send: tools/call
        params:
          <<: *call
          inputResponses: {user_name: {action: accept, content: {name: Alice}}, extra: *stray, another: *stray}
        expect:
          result: {resultType: {$$not: input_required}}

  - id: input-required-result-validate-input
    title: A malformed answer does not finish the call
    reported-as: sep-2322-validate-input-responses
    only-warns: true
    needs: &malformed {<<: *elicitation, alone: true}
    steps:
      - send: tools/call
        params: {<<: *call, inputResponses: {user_name: 12345}}
        expect: &unfinished
          $$not: {result: {resultType: {$$not: input_required}}}
        otherwise: it should refuse the answer, or ask again

  - id: input-required-result-validate-input
    reported-as: sep-2322-error-on-protocol-error
    only-warns: true
    needs: *malformed
    steps:
      - send: tools/call
        params: {<<: *call, inputResponses: null}
        expect: *unfinished
        otherwise: it should refuse the answer, or ask again
