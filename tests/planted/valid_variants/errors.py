from tests.planted.harness import DROP, Response, error, result, valid_variant

SESSION, STATELESS = "2025-11-25", "2026-07-28"


@valid_variant(revision=SESSION)
def invalid_params_make_an_invalid_request(server):
    """It holds each request to its method's schema as a whole."""
    server.on_request("tools/call", "prompts/get")(
        lambda request: None if isinstance(request.name, str) else error(-32600)
    )


@valid_variant(revision=SESSION)
def a_call_without_a_name_is_a_tool_error(server):
    failure = {"content": [{"type": "text", "text": "No such tool"}], "isError": True}
    server.on_request("tools/call")(lambda request: None if isinstance(request.name, str) else result(failure))


@valid_variant(revision=STATELESS)
def errors_have_empty_messages_and_any_data(server):
    @server.on_reply()
    def _(reply):
        if "error" in reply and "data" not in reply["error"]:
            reply["error"] |= {"message": "", "data": ["Traceback (most recent call last):", None]}


@valid_variant(revision=STATELESS)
def a_null_id_gets_a_code_of_the_servers_own(server):
    server.on_request()(lambda request: error(-31999) if request.get("id", 0) is None else None)


@valid_variant(revision=SESSION)
def a_framework_refuses_what_does_not_parse_with_a_page(server):
    page = Response(422, {"Content-Type": "text/html"}, b"<h1>Unprocessable</h1>")
    server.on_http_request()(lambda http: page if http.body and not isinstance(http.message, dict) else None)


@valid_variant(revision=SESSION, transport="stdio")
def a_blank_line_gets_a_parse_error(server):
    server.on_line()(lambda line: None if line.strip() else b"?\n")


@valid_variant(revision=SESSION, transport="stdio")
def a_null_id_is_taken_for_a_notification(server):
    server.on_request()(lambda request: DROP if request.get("id", 0) is None else None)
