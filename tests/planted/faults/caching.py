from tests.planted.harness import fault


@fault("caching/same-scope-across-pages", outcome="failed", names=("private page", "resources/templates/list"))
def last_page_is_private(server):
    @server.on_result("resources/templates/list")
    def _(result):
        if "nextCursor" not in result:
            result["cacheScope"] = "private"


@fault("caching/none-on-input-required", outcome="warned", names=("input_required", "tools/call"))
def request_for_input_is_cacheable(server):
    @server.on_result()
    def _(result):
        if result.get("resultType") == "input_required":
            result.update(ttlMs=60_000, cacheScope="public")
