import json

import pytest

from mcp_conformance import yamlfile
from mcp_conformance.spec import notation, shapes
from mcp_conformance.spec.revisions import REVISIONS
from mcp_conformance.spec.shapes import Problem, methods, problems

OLD, NEW = "2025-11-25", "2026-07-28"


def judge(result, answers="tools/call", revision=OLD):
    return problems({"result": result}, revision, sender="server", answers=answers)


def image(**changes):
    return {"type": "image", "data": "AA==", "mimeType": "image/png"} | changes


def embedded(**body):
    return {"type": "resource", "resource": {"uri": "a://b"} | body}


@pytest.mark.parametrize("revision", REVISIONS)
def test_every_method_compiles_and_refuses_a_payload_that_is_no_object(revision):
    for sender, receiver in [("client", "server"), ("server", "client")]:
        for method in methods(revision, sender):
            call = problems({"method": method, "params": 1}, revision, sender=sender)
            reply = problems({"result": 1}, revision, sender=receiver, answers=method)
            assert [problem.path for problem in call + reply] == [("params",), ("result",)]


@pytest.mark.parametrize(
    ("block", "path", "text", "prose"),
    [
        ({"type": "text"}, ("text",), "is missing", False),
        ({"text": "a"}, ("type",), "is missing", False),
        ({"type": "text", "text": None}, ("text",), "must be a string, not null", False),
        ("a body of text", (), "must be an object, not a string", False),
        (image(data=1.5), ("data",), "must be a string, not a fraction", False),
        (image(data="AA"), ("data",), "is not valid base64", True),
        (image(data="-_-_"), ("data",), "is not valid base64", True),
        (image(data="data:image/png;base64,AA=="), ("data",), "is not valid base64", True),
        (image(mimeType="png"), ("mimeType",), "is not a valid MIME type", True),
        (image(annotations={"priority": 2}), ("annotations", "priority"), "must be at most 1", False),
        (image(annotations={"priority": -1}), ("annotations", "priority"), "must be at least 0", False),
        (embedded(), ("resource",), "must have text or blob", False),
        (embedded(blob="!"), ("resource", "blob"), "is not valid base64", True),
        (embedded(text="", uri="/a/b"), ("resource", "uri"), "is not a valid URI (RFC 3986)", True),
        (embedded(text="", uri="file:///a b"), ("resource", "uri"), "is not a valid URI (RFC 3986)", True),
    ],
)
def test_one_flaw_gives_one_problem(block, path, text, prose):
    [problem] = judge({"content": [image(), block]})
    assert (problem.path, problem.text, problem.prose) == (("result", "content", 1, *path), text, prose)


@pytest.mark.parametrize(
    "block",
    [
        image(data=""),
        image(data="AAAA\r\nAAA=\n"),
        image(type="audio", mimeType="audio/L16; rate=8000"),
        image(mimeType="image/svg+xml", unknown=None),
        embedded(text=None, blob="AA=="),
        {"type": "text", "text": "\ud800", "\udc00": 1, "_meta": {"\ud800": "\ud800"}},
        {"type": "resource_link", "uri": "urn:a:b", "name": "", "size": json.loads("1e999")},
    ],
)
def test_lawful_oddities_pass(block):
    assert judge({"content": [block]}) == []


@pytest.mark.parametrize(
    ("answers", "result", "text"),
    [
        ("completion/complete", {"completion": {"values": [""] * 101}}, "must have at most 100 items, not 101"),
        (
            "resources/templates/list",
            {"resourceTemplates": [{"name": "a", "uriTemplate": "a://{b"}]},
            "is not a valid URI template (RFC 6570)",
        ),
        (
            "tasks/get",
            {"taskId": "a", "status": "working", "ttl": None, "createdAt": "2025-01-02T03:04", "lastUpdatedAt": "now"},
            "is not an ISO 8601 timestamp",
        ),
    ],
)
def test_demands_of_the_text(answers, result, text):
    assert [(problem.text, problem.prose) for problem in judge(result, answers)] == [(text, True)]


def test_a_root_is_a_file_and_a_cancellation_has_an_id():
    [root] = problems({"result": {"roots": [{"uri": "a://b"}]}}, OLD, sender="client", answers="roots/list")
    [cancellation] = problems({"method": "notifications/cancelled", "params": {}}, OLD, sender="client")
    assert root == Problem(("result", "roots", 0, "uri"), "pattern", "must start with file://", True)
    assert cancellation == Problem(("params", "requestId"), "required", "is missing", True)


@pytest.mark.parametrize(("role", "shown"), [("system", '"system"'), ("x" * 31, "a string"), ("\x9b", "a string")])
def test_only_a_short_printable_value_is_quoted(role, shown):
    [problem] = judge({"messages": [{"role": role, "content": image()}]}, "prompts/get")
    assert problem.text == f'must be one of "user", "assistant", not {shown}'


@pytest.mark.parametrize(
    ("result", "paths"),
    [
        ({"resultType": "complete", "content": []}, []),
        ({"resultType": "input_required", "requestState": "a"}, []),
        ({"resultType": "input_required"}, [("result",)]),
        ({"content": []}, [("result", "resultType")]),
        ({"resultType": ["a"], "content": []}, [("result", "resultType")]),
        ({"resultType": "other"}, [("result", "content"), ("result", "resultType")]),
    ],
)
def test_the_result_type_selects_the_shape(result, paths):
    assert sorted(problem.path for problem in judge(result, revision=NEW)) == paths


def test_what_a_revision_does_not_define_is_not_judged():
    assert judge({"content": [], "structuredContent": 1, "resultType": 1, "task": {}}, revision="2025-03-26") == []
    assert judge({}, answers="no/such-method") == []
    assert problems({"error": {"code": -32022, "message": ""}}, OLD, sender="server") == []
    for message in [{"method": "tools/call"}, {"method": []}, {}, [], None]:
        assert problems(message, OLD, sender="server") == []


def test_surrogates_and_deep_nesting_hide_no_problem():
    deep = json.loads("[" * 200 + "]" * 200)
    assert judge({"content": [], "structuredContent": {"a": deep}}) == []
    assert len(judge({"content": [{"type": "\ud800"}, {"type": deep}, deep]})) == 3
    call = {"method": "prompts/get", "params": {"name": "a", "arguments": {"\ud800": 1}}}
    assert len(problems(call, OLD, sender="client")) == 1


def test_problems_are_capped():
    assert len(judge({"tools": [{}] * 10_000}, "tools/list")) == 50


@pytest.fixture
def add_file(monkeypatch):
    documents = list(notation._documents())
    monkeypatch.setattr(notation, "_documents", lambda: documents)
    caches = [notation.catalog, shapes.methods, shapes._call_shape, shapes._result_shape, shapes._error_shape]
    for cached in caches:
        cached.cache_clear()
    yield lambda text: documents.append(yamlfile.parse(text, "extension.yaml"))
    for cached in caches:
        cached.cache_clear()


def test_one_file_adds_methods_result_types_and_fields(add_file):
    add_file("""
        methods: {jobs/get 2026-07-28..: {from: [client], result: object}}
        resultTypes: {job 2026-07-28..: {jobId: string}}
        types: {Media: {width: integer}}
    """)
    assert methods(NEW, "client")["jobs/get"] == "request"
    assert "jobs/get" not in methods(OLD, "client")
    assert judge({"resultType": "job"}, revision=NEW) == [Problem(("result", "jobId"), "required", "is missing", False)]
    assert judge({"content": [image()]}) == [
        Problem(("result", "content", 0, "width"), "required", "is missing", False)
    ]


def test_a_second_definition_is_refused(add_file):
    add_file("types: {Role: [system]}")
    with pytest.raises(ValueError, match="'Role' is defined twice"):
        methods(NEW, "client")
