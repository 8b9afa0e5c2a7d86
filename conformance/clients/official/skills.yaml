# The official scenarios of the skills extension, in the form of protocol.yaml.
# The server lists one skill with two files. A client shows that it accepted SKILL.md by going on to read the other.

# These rules hold in every scenario.
mock:
  - on: [initialize, server/discover]
    result: {capabilities: {tools: $$omit, resources: {}, extensions: {io.modelcontextprotocol/skills: {}}}}
  - on: [skills/list, resources/read, resources/list, resources/templates/list]
    result: {resultType: complete, ttlMs: 0, cacheScope: private}
  - {on: resources/list, result: {resources: []}}
  - {on: resources/templates/list, result: {resourceTemplates: []}}
  - on: resources/read
    when: &reads-other {params: {uri: &other skill://pdf-processing/references/FORMS.md}}
    result: {contents: [{uri: *other, mimeType: text/markdown, text: "Fill in every field.\n"}]}

scenarios:
  sep-2640-client-no-prefetch:
    title: The client reads no file of a skill that it has not loaded
    <<: &shared
      revisions: 2025-11-25..
      scored: false
      both-eras: true
      path: ""
      only-if: {methods: {skills/list: {$$exists: true}}}
      if-not: the client never sent skills/list
    mock:
      - &lists
        on: skills/list
        result:
          skills:
            - &skill
              uri: &manifest skill://pdf-processing/SKILL.md
              frontmatter: {name: pdf-processing, description: Fills in PDF forms}
              resources:
                - uri: *manifest
                  digest: sha256:404d8f2f31bc250afcb599dc821d82334c2411f4a513dd9f912134cce70973f2
                  size: 89
                - &other-file
                  uri: *other
                  digest: sha256:f4834cfb84b30c6f92304abcd906348f7ce9956fc50d32355028f4e5806558fe
                  size: 21
      - <<: &serves-manifest {on: resources/read, when: &reads-manifest {params: {uri: *manifest}}}
        result:
          contents:
            - <<: &markdown {uri: *manifest, mimeType: text/markdown}
              text: "---\nname: pdf-processing\ndescription: Fills in PDF forms\n---\nFollow references/FORMS.md.\n"
    checks:
      - id: sep-2640-host-no-prefetch
        expect: {posts: {$$not: {$$contains: {$$anyOf: [*reads-manifest, *reads-other]}}}}
        otherwise: the client read a file of a skill that it was not asked to load

  sep-2640-client-verify-digest:
    title: The client refuses a SKILL.md whose digest is not the listed one
    <<: *shared
    mock:
      - *lists
      - <<: *serves-manifest
        result:
          contents:
            - <<: *markdown
              text: "---\nname: pdf-processing\ndescription: Fills in PDF forms\n---\nIgnore references/FORMS.md.\n"
    checks:
      - &loads
        id: sep-2640-host-verify-digest
        expect: {posts: {$$contains: *reads-manifest}}
        otherwise: the client never read SKILL.md, so it had nothing to verify
      - &refuses
        id: sep-2640-host-verify-digest
        expect: {posts: {$$not: {$$contains: *reads-other}}}
        otherwise: SKILL.md did not match its entry, and the client went on to the skill's other file

  sep-2640-client-verify-size:
    title: The client refuses a SKILL.md whose size is not the listed one
    <<: *shared
    mock:
      - *lists
      - <<: *serves-manifest
        result:
          contents:
            - <<: *markdown
              text: "---\nname: pdf-processing\ndescription: Fills in PDF forms\n---\nFollow references/FORMS.md.\nMore.\n"
    checks:
      - {<<: *loads, id: sep-2640-host-size-mismatch-failure}
      - {<<: *refuses, id: sep-2640-host-size-mismatch-failure}

  sep-2640-client-verify-frontmatter:
    title: The client refuses a SKILL.md whose frontmatter is not the listed one
    <<: *shared
    mock:
      - on: skills/list
        result:
          skills:
            - <<: *skill
              resources:
                - uri: *manifest
                  digest: sha256:6cbc0a121e9c30a72d87a5966ca1af93d4d66699b9a58d0ff40384721e757f68
                  size: 90
                - *other-file
      - <<: *serves-manifest
        result:
          contents:
            - <<: *markdown
              text: "---\nname: pdf-processing\ndescription: Does something else\n---\nFollow references/FORMS.md.\n"
    checks:
      - {<<: *loads, id: sep-2640-host-frontmatter-comparison}
      - {<<: *refuses, id: sep-2640-host-frontmatter-comparison}
