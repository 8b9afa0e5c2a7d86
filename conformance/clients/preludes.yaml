# Scripts for a client that fails on the ordinary mock. The first that gets it further comes before each other script, so
# that it is still judged in all else. For each rule here, a scenario takes the same thing away again and names the cause.
any:
  - - on: [initialize, server/discover]
      result: {instructions: Call add_numbers., capabilities: {tools: {listChanged: true}}}
    - on: initialize
      result: {serverInfo: {title: Mock}}
    - on: tools/call
      result: {isError: false, structuredContent: {word: $mock.word}}

http:
  - - &streams {stream: {}}
  - - &get-stream {on: GET, stream: {}}
  - [*streams, *get-stream]
  - - {on: notifications/initialized, status: 200, headers: {Content-Type: application/json}, body: "{}"}
