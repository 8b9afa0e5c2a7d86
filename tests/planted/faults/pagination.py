import itertools

from mcp_conformance.jsondata import dig
from tests.planted.harness import error, fault, result

HINTS = {"ttlMs": 0, "cacheScope": "public"}
LISTS = ("tools/list", "prompts/list", "resources/list", "resources/templates/list")


@fault("pagination/cursor-accepted", outcome="warned", names=("nextCursor of page 1", "-32602"))
def own_cursor_is_refused(server):
    server.on_request("prompts/list")(lambda request: error(-32602) if "cursor" in request.params else None)


def follow_last_page(server, method, cursors, page):
    """Gives the last page a cursor, and answers such a cursor with `page`."""

    @server.on_request(method)
    def _(request):
        return result(page() | HINTS) if str(request.params.get("cursor")).startswith("more") else None

    @server.on_result(method)
    def _(result):
        result.setdefault("nextCursor", next(cursors))


@fault("pagination/terminates", outcome="warned", names=("repeats", "tools/list"))
def issued_cursor_is_ignored(server):
    @server.on_request("tools/list")
    def _(request):
        if str(request.params.get("cursor")).startswith("dG9vbHM6"):
            del request.params["cursor"]


@fault("pagination/terminates", outcome="warned", names=("repeats", "resources/list"))
def last_page_repeats_its_cursor(server):
    follow_last_page(server, "resources/list", itertools.repeat("more"), lambda: {"resources": []})


@fault("pagination/terminates", transport="stdio", outcome="warned", names=("empty pages", "prompts/list"))
def empty_pages_never_end(server):
    follow_last_page(server, "prompts/list", map("more{}".format, itertools.count()), lambda: {"prompts": []})


@fault("pagination/empty-cursor", revision="2025-11-25", outcome="warned", names=("empty string", "tools/list"))
@fault("pagination/terminates", outcome="warned", names=("repeats", "tools/list"))
def last_page_has_an_empty_cursor(server):
    @server.on_request(*LISTS)
    def _(request):
        if request.params.get("cursor") == "":
            del request.params["cursor"]

    @server.on_result(*LISTS)
    def _(result):
        result.setdefault("nextCursor", "")


@fault("pagination/no-duplicates", outcome="warned", names=("two pages", "resource test://watched-resource"))
def pages_overlap_by_one(server):
    @server.on_result("resources/list")
    def _(result, request):
        if "cursor" in request.params:
            result["resources"].insert(0, list(server.resources.values())[2].definition)


@fault("pagination/no-duplicates", transport="stdio", outcome="warned", names=("two pages", "resources/list"))
def pages_overlap_after_the_first_reading(server):
    readings = itertools.count()
    is_later = False

    @server.on_result("resources/list")
    def _(result, request):
        nonlocal is_later
        if "cursor" not in request.params:
            is_later = next(readings) > 0
        elif is_later:
            result["resources"].insert(0, next(iter(server.resources.values())).definition)


@fault("pagination/stable-cursors", outcome="warned", names=("same cursor", "-32602"))
def cursor_is_used_up(server):
    unused, numbers = {}, itertools.count()

    @server.on_request("prompts/list")
    def _(request):
        if isinstance(cursor := request.params.get("cursor"), str):
            request.params["cursor"] = unused.pop(cursor, "spent")

    @server.on_result("prompts/list")
    def _(result):
        if "nextCursor" in result:
            ticket = f"ticket-{next(numbers)}"
            unused[ticket], result["nextCursor"] = result["nextCursor"], ticket


def on_invalid_cursor(server, method, answer):
    @server.on_reply(method)
    def _(reply, request):
        return answer(request.params["cursor"]) if dig(reply, "error", "message") == "Invalid cursor" else None


@fault("pagination/invalid-cursor", outcome="warned", names=("made-up cursor", "-32602"))
def invalid_cursor_gives_an_empty_page(server):
    on_invalid_cursor(server, "resources/templates/list", lambda cursor: result({"resourceTemplates": []} | HINTS))


@fault(
    "pagination/invalid-cursor",
    transport="stdio",
    revision="2025-11-25",
    outcome="warned",
    names=("invalid cursor", "tools/list"),
)
def cursor_that_decodes_to_nonsense_is_an_internal_error(server):
    on_invalid_cursor(server, "tools/list", lambda cursor: error(-32603 if cursor.isalnum() else -32602))


@fault("pagination/mistyped-cursor", outcome="warned", names=("is a number", "prompts/list"))
def number_for_a_cursor_is_dropped(server):
    @server.on_request("prompts/list")
    def _(request):
        if isinstance(request.params.get("cursor"), int):
            del request.params["cursor"]
