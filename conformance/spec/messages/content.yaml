# The blocks that tool results, prompts and sampling messages are made of.

types:
  Content:
    $$by: type
    $$cases:
      text: Text
      image: Image
      audio 2025-03-26..: Audio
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
  # A container such as video/webm or application/ogg may hold audio, so only the plainly wrong types are refused.
  Image:
    $$is: Media
    mimeType:
      $$prose: {$$schema: {not: {type: string, pattern: "^(audio|text)/"}}, $$says: is no MIME type of an image}
  Audio:
    $$is: Media
    mimeType:
      $$prose: {$$schema: {not: {type: string, pattern: "^(image|text)/"}}, $$says: is no MIME type of audio}
  Annotated:
    annotations?:
      audience?: list of Role
      priority?: Fraction
      lastModified? 2025-06-18..: string
  Role: [user, assistant]
