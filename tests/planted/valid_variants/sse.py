import json

from mcp_conformance.jsondata import dig
from tests.planted.harness import valid_variant


@valid_variant(transport="sse")
def response_copied_into_the_body(server):
    replies = {}

    @server.on_reply()
    def _(reply, request):
        replies[request.http.query, repr(dig(reply, "id"))] = json.dumps(reply).encode()

    @server.on_http_response()
    def _(response, http):
        if response.status == 202:
            response.body = replies.pop((http.query, repr(dig(http.message, "id"))), b"Accepted")


@valid_variant(transport="sse")
def endpoint_is_an_absolute_url(server):
    hosts = []
    server.on_http_request()(lambda http: hosts.append(http.headers["host"].encode()))
    server.on_bytes()(lambda data: data.replace(b"endpoint\ndata: /", b"endpoint\ndata: http://%b/" % hosts[0]))


@valid_variant(transport="sse")
def comments_and_other_events_come_first(server):
    greeting = b": welcome\nretry: 3000\n\nevent: ping\ndata: 1\n\nevent: endpoint"
    server.on_bytes()(lambda data: data.replace(b"event: endpoint", greeting))


@valid_variant(transport="sse")
def posts_get_200_and_a_json_receipt(server):
    @server.on_http_response()
    def _(response):
        if response.status == 202:
            response.status, response.body = 200, b'{"status":"accepted"}'
            response.headers["content-type"] = "application/json"


@valid_variant(transport="sse")
def events_have_no_type_and_count_up(server):
    numbers = iter(range(10**6))
    server.on_bytes()(lambda data: data.replace(b"event: message\n", b"id: %d\n" % next(numbers)))
