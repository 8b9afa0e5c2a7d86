# Each has a session of its own, since a server may ask on its GET stream.
scenarios:
  - id: tools-call-elicitation
    title: A tool asks the user for input
    needs: {revisions: handshake, tool: test_elicitation, connection: own}
    steps:
      - send: tools/call
        params: {name: test_elicitation, arguments: {message: Who are you?}}
        answers: {content: {username: testuser, email: test@example.com}}
        expect:
          result: {content: {$$size: {$$min: 1}}}
          requests: &asked {$$contains: {method: elicitation/create}}
        otherwise: it must send elicitation/create, and then return content

  - id: elicitation-sep1034-defaults
    title: A form has a default for each type of field
    needs: {revisions: handshake, tool: test_elicitation_sep1034_defaults, connection: own}
    steps:
      - send: tools/call
        params: {name: test_elicitation_sep1034_defaults, arguments: {}}
        answers: {content: {name: Jane Smith, age: 25, score: 88, status: inactive, verified: false}}
        reported-as: elicitation-sep1034-general
        save: called
        expect: {result: {}, requests: *asked}
        otherwise: it must send elicitation/create, and then return a result
      - check: &defaults $called.requests.-1.params.requestedSchema.properties
        reported-as: elicitation-sep1034-string-default
        expect: {name: {type: string, default: John Doe}}
      - check: *defaults
        reported-as: elicitation-sep1034-integer-default
        expect: {age: {type: integer, default: 30}}
      - check: *defaults
        reported-as: elicitation-sep1034-number-default
        expect: {score: {type: number, default: 95.5}}
      - check: *defaults
        reported-as: elicitation-sep1034-enum-default
        expect: {status: {type: string, default: active, enum: {$$contains: active}}}
      - check: *defaults
        reported-as: elicitation-sep1034-boolean-default
        expect: {verified: {type: boolean, default: true}}

  - id: elicitation-sep1330-enums
    title: A form has each of the five kinds of choice
    needs: {revisions: handshake, tool: test_elicitation_sep1330_enums, connection: own}
    steps:
      - send: tools/call
        params: {name: test_elicitation_sep1330_enums, arguments: {}}
        answers:
          content:
            untitledSingle: option1
            titledSingle: value1
            legacyEnum: opt1
            untitledMulti: [option1, option2]
            titledMulti: [value1, value2]
        reported-as: elicitation-sep1330-general
        save: called
        expect: {result: {}, requests: *asked}
        otherwise: it must send elicitation/create, and then return a result
      - check: &choices $called.requests.-1.params.requestedSchema.properties
        reported-as: elicitation-sep1330-untitled-single
        expect:
          untitledSingle: {type: string, enum: &list {$$type: array}, oneOf: &none {$$exists: false}, enumNames: *none}
      - check: *choices
        reported-as: elicitation-sep1330-titled-single
        expect:
          titledSingle:
            type: string
            oneOf: &titled {$$every: {const: {$$type: string}, title: {$$type: string}}}
            enum: *none
      - check: *choices
        reported-as: elicitation-sep1330-legacy-enumnames
        expect:
          legacyEnum:
            type: string
            enum: *list
            enumNames: *list
            # Patterns cannot compare two lengths, and the fixture has three choices.
            $$anyOf:
              - {enum: &three {$$size: 3}, enumNames: *three}
              - {enum: {$$not: *three}, enumNames: {$$not: *three}}
      - check: *choices
        reported-as: elicitation-sep1330-untitled-multi
        expect:
          untitledMulti: {type: array, items: {type: string, enum: *list, anyOf: *none}}
      - check: *choices
        reported-as: elicitation-sep1330-titled-multi
        expect:
          titledMulti: {type: array, items: {anyOf: *titled, enum: *none}}
