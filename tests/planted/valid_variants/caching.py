from tests.planted.harness import valid_variant

STATELESS = "2026-07-28"


@valid_variant(revision=STATELESS)
def each_list_has_its_own_scope(server):
    server.on_result("prompts/list", "resources/read")(
        lambda found: found | {"cacheScope": "private"} if "ttlMs" in found else None
    )


@valid_variant(revision=STATELESS)
def lifetimes_are_whole_numbers_in_any_notation(server):
    server.on_result("tools/list")(lambda found: found | {"ttlMs": 6e4})
    server.on_result("prompts/list")(lambda found: found | {"ttlMs": 2**53 - 1})


@valid_variant(revision="2025-11-25")
def sessions_get_cache_hints_too(server):
    server.on_result("tools/list")(lambda found: {"ttlMs": 0, "cacheScope": "public"} | found)
