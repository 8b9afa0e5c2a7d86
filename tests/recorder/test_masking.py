import json
from base64 import b64decode, b64encode
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcp_conformance.schemas.validity import violations
from mcp_conformance.targets.target import Command, Target
from mcp_conformance.transports.relay.credentials import CredentialFinder
from mcp_conformance.transports.relay.masking import RecordMask
from mcp_conformance.wire.records import Logged, Received, Responded, Sent
from mcp_conformance.wire.storage import to_line

SECRET = "Zq81xPl0mmT4"


@pytest.fixture
def mask():
    command = Command(("server", "--api-key", "from-the-arguments"), Path(), {"DB_PASSWORD": "user"})
    return RecordMask(Target("shop", command=command))


def sent(body=b"", url="", **headers):
    body = body if isinstance(body, bytes) else json.dumps(body).encode()
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return Sent(connection=1, call=1, body=body, url=url, headers=headers)


def responded(**headers):
    return Responded(connection=1, call=1, status=200, headers=sent(**headers).headers)


def received(body):
    return Received(connection=1, parts=(sent(body).body,))


@pytest.mark.parametrize(
    "record",
    [
        sent(Authorization=f"Bearer {SECRET}"),
        sent({"echo": SECRET}, Authorization="Basic " + b64encode(f"ann:{SECRET}".encode()).decode()),
        sent(X_Api_Key=SECRET),
        sent(X_Shop=SECRET),
        sent(Cookie=f"lang=en; sid={SECRET}"),
        sent(Mcp_Session_Id=SECRET),
        sent(url=f"http://shop.invalid/mcp?region=eu&access_token={SECRET}"),
        sent(f"grant_type=authorization_code&code={SECRET}&client_id=a".encode()),
        sent(f"code_verifier={SECRET}".encode()),
        sent({"params": {"arguments": {"clientSecret": SECRET}}}),
        sent({"params": {"arguments": {"database": f"postgres://ann:{SECRET}@db.invalid/shop"}}}),
        sent({"params": {"arguments": {"credentials": {"main": [SECRET]}}}}),
        responded(set_cookie=f"a=1; Expires=Wed, 21 Oct 2026 07:28:00 GMT, sid={SECRET}; Path=/"),
        responded(location=f"http://localhost/callback?code={SECRET}&state=1"),
        received({"text": f"Your token is {SECRET}.", "access_token": SECRET}),
        received({"text": json.dumps({"nested": json.dumps({"refresh_token": SECRET}, indent=1)})}),
        received({"text": f"HOME=/root\nSHOP_TOKEN={SECRET}\n"}),
        received({"text": f'curl -H "Authorization: Bearer {SECRET}"'}),
        received({"text": f"see ghp_{SECRET}{SECRET}"}),
        received({"env": [{"name": "SHOP_TOKEN", "value": SECRET}]}),
        received(f"event: endpoint\ndata: /messages?sessionId={SECRET}\n\n".encode()),
        received(f'data: {{"password" :\t"{SECRET}"}}\r\n'.encode()),
        Logged(connection=1, body=f"config {{'password': 'two {SECRET}'}}\n".encode()),
        Logged(connection=1, body=f'\xff login password="{SECRET}"\n'.encode("latin-1")),
    ],
    ids=lambda record: type(record).__name__,
)
def test_a_credential_is_masked(mask, record):
    assert SECRET in to_line(record)
    assert SECRET not in to_line(mask(record))


def test_a_secret_is_masked_wherever_it_is_repeated_later_and_however_it_is_spelt(mask):
    mask(sent(Authorization="Bearer a/b+c=d9"))
    masked = json.loads(mask(received(rb'["a\/b+c=d9", "x a%2Fb%2Bc%3Dd9", "from-the-arguments"]')).parts[0])
    assert all("masked-" in each for each in masked)


@pytest.mark.parametrize(
    "body",
    [
        b'{"params": {"_meta": {"progressToken": "abc12345"}, "maxTokens": 100, "role": "user"}}',
        b'{"properties":{"token":{"type":"string","description":"The token: a word"}},"required":["token"]}',
        b'{"token_type":"Bearer","token_endpoint":"https://shop.invalid/token","uriTemplate":"a://b?key={key}"}',
        b'\xef\xbb\xbf{"a":"\xff\\u00e9\\ud800", "a": NaN,"b":"unclosed\r\n',
    ],
    ids=["protocol", "schema", "metadata", "malformed"],  # or the environment's PYTEST_CURRENT_TEST would hold them
)
def test_what_is_no_credential_keeps_its_bytes(mask, body):
    assert mask(received(body)).parts == (body,)


@pytest.mark.parametrize(
    "form",
    [
        b'{"jsonrpc":"2.0","id":NUMBER,"result":RESULT}\n',
        b'event: message\ndata: {"result":RESULT,"jsonrpc":"2.0","id":NUMBER}\n\n',
    ],
    ids=["line", "event"],
)
def test_a_large_message_that_repeats_is_searched_once_and_masked_each_time(mask, monkeypatch, form):
    searched, search = [], CredentialFinder.replace
    monkeypatch.setattr(CredentialFinder, "replace", lambda self, text: searched.append(text) or search(self, text))
    alias = json.loads(mask(received({"token": SECRET})).parts[0])["token"]
    for number, key in [(b"1", "first-key-1"), (b"20", "first-key-1"), (b"300", "other-key-2")]:
        result = {"tools": ["a" * 100] * 50, "echo": SECRET, "apiKey": key}
        body = form.replace(b"NUMBER", number).replace(b"RESULT", json.dumps(result).encode())
        [masked] = mask(received(body)).parts
        assert masked == body.replace(SECRET.encode(), alias.encode()).replace(key.encode(), mask.text(key).encode())
        assert key.encode() not in masked
    assert sum('"tools"' in text for text in searched) == 2


def test_session_ids_keep_what_rules_judge(mask):
    ids = ["session 0001", "session 0002", "session 0001"]
    masked = [mask(responded(mcp_session_id=each)).headers["mcp-session-id"] for each in ids]
    assert masked[0] == masked[2] == mask(sent(Mcp_Session_Id=ids[0])).headers["Mcp-Session-Id"] != ids[0]
    assert [index for index, (one, other) in enumerate(zip(*masked[:2], strict=True)) if one != other] == [11]
    assert masked[0][7] == " "


@pytest.mark.parametrize(("member", "header"), [("password", "Region"), ("region", "Token")])
def test_a_mirrored_header_still_equals_its_argument(mask, member, header):
    value = f"é {SECRET}"
    encoded = f"=?base64?{b64encode(value.encode()).decode()}?="
    masked = mask(sent({member: value}, **{f"Mcp-Param-{header}": encoded}))
    assert b64decode(masked.headers[f"Mcp-Param-{header}"][9:-2]).decode() == json.loads(masked.body)[member] != value


def test_an_alias_breaks_no_schema_but_by_its_type(mask):
    value = json.loads(mask(received({"token": SECRET})).parts[0])
    assert not violations({"properties": {"token": {"pattern": "^Z", "maxLength": 12}}}, value, "2026-07-28")
    assert violations({"properties": {"token": {"type": "integer"}}}, value, "2026-07-28")


PIECES = st.sampled_from(['"', "\\", "token", "=", ":", " ", "{", "}", "\n", "é", SECRET, "from-the-arguments", "1"])
TEXTS = st.lists(PIECES, max_size=6).map("".join)
VALUES = st.recursive(
    TEXTS | st.integers() | st.none(),
    lambda inner: st.lists(inner, max_size=3) | inner.map(json.dumps) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(VALUES)
def test_json_stays_json_of_the_same_form(value):
    def form(value):
        if isinstance(value, dict | list):
            return [form(item) for item in (value.values() if isinstance(value, dict) else value)]
        return "" if isinstance(value, str) else value

    mask = RecordMask(Target("shop", secrets=frozenset(["from-the-arguments"])))
    masked = mask(received({"token": SECRET, "value": value})).parts[0]
    assert form(json.loads(masked)["value"]) == form(value)
    assert b"from-the-arguments" not in masked
