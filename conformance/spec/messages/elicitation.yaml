methods:
  elicitation/create 2025-06-18..2025-11-25:
    from: [server]
    params: Elicitation
    result: Elicited
  notifications/elicitation/complete 2025-11-25:
    from: [server]
    params: {elicitationId: string}

errors:
  -32042 2025-11-25:
    data:
      elicitations: list of UrlElicitation

types:
  Elicitation:
    mode? 2025-11-25..: [form, url]
    $$is 2025-06-18: FormElicitation
    $$branches 2025-11-25..:
      - {if: {mode: [url]}, then: UrlElicitation}
      - if:
          mode?: [form]
        then: FormElicitation
  UrlElicitation:
    mode: [url]
    message: string
    url: Uri
    elicitationId 2025-11-25: string
    _meta? 2025-11-25:
      progressToken?: Id
  FormElicitation:
    message: string
    requestedSchema:
      type: [object]
      $schema? 2025-11-25..: string
      properties: map of Field
      required?: list of string
  Elicited:
    action: [accept, decline, cancel]
    content?: map of FieldValue
  FieldValue 2025-06-18: string or number or boolean
  FieldValue 2025-11-25..: string or number or boolean or list of string

  Field:
    title?: string
    description?: string
    $$by: type
    $$cases:
      string: StringField
      number: NumberField
      integer: NumberField
      boolean:
        default?: boolean
      array 2025-11-25..: ChoicesField
  StringField:
    default? 2025-11-25..: string
    # Any other member is valid on a well-formed choice. What is not one is judged as free text.
    $$branches:
      - {if: {enum: list of string}, then: any}
      - {if 2025-06-18: never, if 2025-11-25..: {oneOf: list of TitledChoice}, then: any}
      - if: any
        then:
          minLength?: number
          maxLength?: number
          format?: [email, uri, date, date-time]
  NumberField:
    minimum?: number
    maximum?: number
    default? 2025-11-25..: number
  ChoicesField:
    minItems?: number
    maxItems?: number
    default?: list of string
    items:
      $$branches:
        - {if: PlainChoices, then: any}
        - {if: {anyOf: any}, then: {anyOf: list of TitledChoice}}
        - {if: any, then: PlainChoices}
  PlainChoices: {type: [string], enum: list of string}
  TitledChoice: {const: string, title: string}
