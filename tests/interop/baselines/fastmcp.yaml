format: 1
known:
  - check: headers/version-matches
    reason: Routes by the version header alone, so 2025-11-25 over a 2026-07-28 body gets -32600
  - check: http/content-type-forms
    reason: In the handshake era, answers Application/JSON with 415
  - check: pagination/invalid-cursor
    reason: Answers a made-up cursor with a result
  - check: resources/not-found-legacy
    reason: Answers an unknown resource with -32602 in the handshake era too
