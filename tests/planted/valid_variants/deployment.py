from tests.planted.cors import offer_cors
from tests.planted.harness import valid_variant


@valid_variant(revision="2025-11-25")
def cors_repeats_what_was_asked(server):
    offer_cors(server)


@valid_variant(revision="2026-07-28")
def cors_has_wildcards(server):
    offer_cors(server, allow_origin="*", allow_methods="*", allow_headers="*", expose_headers="*")


@valid_variant(revision="2025-11-25")
def cors_is_for_one_page(server):
    offer_cors(server, allow_origin="http://localhost:3000")
