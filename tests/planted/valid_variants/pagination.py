import itertools

from tests.planted.harness import result, valid_variant


@valid_variant(transport="stdio")
def cursors_are_names_and_a_page_is_empty(server):
    @server.on_request("prompts/list")
    def _(request):
        after = request.params.get("cursor", "")
        if not isinstance(after, str):
            return
        names = sorted(name for name in server.prompts if name > after)
        request.params.pop("cursor", None)
        request.session_state["page"] = names[:2], {"nextCursor": names[1]} if names[2:] else {}
        return

    @server.on_result("prompts/list")
    def _(page, request):
        names, cursor = request.session_state["page"]
        del page["nextCursor"]
        page.update(cursor, prompts=[server.prompts[name].definition for name in names])

    @server.on_request("resources/list")
    def _(request):
        if request.params.get("cursor") == "après la fin \u2028":
            return result({"resources": [], "ttlMs": 0, "cacheScope": "public"})
        return None

    @server.on_result("resources/list")
    def _(page):
        if page["resources"]:
            page.setdefault("nextCursor", "après la fin \u2028")


@valid_variant(revision="2026-07-28")
def a_cursor_is_empty_and_pages_differ_in_lifetime(server):
    second = {}

    @server.on_request("resources/list")
    def _(request):
        if request.params.get("cursor") == "":
            request.params["cursor"] = second["cursor"]

    @server.on_result("resources/list")
    def _(page, request):
        page.update(cacheScope="private", ttlMs=0 if "cursor" in request.params else 5)
        if "cursor" not in request.params:
            second["cursor"], page["nextCursor"] = page["nextCursor"], ""


@valid_variant(revision="2025-11-25")
def each_reading_gets_new_cursors(server):
    numbers = itertools.count()

    @server.on_request("prompts/list")
    def _(request):
        if isinstance(cursor := request.params.get("cursor"), str):
            request.params["cursor"] = cursor.partition("~")[0]

    @server.on_result("prompts/list")
    def _(page):
        if "nextCursor" in page:
            page["nextCursor"] += f"~{next(numbers)}~" + "x" * 2000


@valid_variant(revision="2026-07-28")
def the_first_page_is_empty(server):
    @server.on_request("prompts/list")
    def _(request):
        if request.params.get("cursor") == "0":
            del request.params["cursor"]

    @server.on_result("prompts/list")
    def _(page, request):
        if "cursor" not in request.original["params"]:
            page.update(prompts=[], nextCursor="0")
