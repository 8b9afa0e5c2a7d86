# The blocks that tool results, prompts and sampling messages are made of.

types:
  Content:
    $$by: type
    $$cases:
      text: Text
      image: Media
      audio 2025-03-26..: Media
      resource_link 2025-06-18..: Resource
      resource:
        $$is: Annotated and WithMeta
        resource: ResourceBody
  Text:
    $$is: Annotated and WithMeta
    text: string
  Media:
    $$is: Annotated and WithMeta
    data: Base64
    mimeType: MimeType
  Annotated:
    annotations?:
      audience?: list of Role
      priority?: Fraction
      lastModified? 2025-06-18..: string
  Role: [user, assistant]
