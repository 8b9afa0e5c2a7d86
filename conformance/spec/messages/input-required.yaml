# In the stateless era a server asks for input inside a result, and the client sends its request again with the answers.

resultTypes 2026-07-28..:
  input_required:
    inputRequests?: map of InputRequest
    requestState?: string
    $$prose:
      $$schema: {anyOf: [{required: [inputRequests]}, {required: [requestState]}]}
      $$says: must have inputRequests or requestState

types:
  Retried:
    inputResponses? 2026-07-28..: map of InputResponse
    requestState? 2026-07-28..: string
  InputRequest:
    $$by: method
    $$cases:
      elicitation/create: {params: Elicitation}
      sampling/createMessage: {params: Sampling}
      roots/list:
        params?: WithMeta
  InputResponse:
    $$branches:
      - {if: {action: any}, then: Elicited}
      - {if: {roots: any}, then: Roots}
      - {if: any, then: Sampled}
