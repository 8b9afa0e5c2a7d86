import json
import shlex
from urllib.parse import quote, quote_plus

import pytest

from mcp_conformance.jsondata import brief
from mcp_conformance.targets.secrets import Mask, printable
from mcp_conformance.targets.target import Target
from tests.targets.options import resolve

AWKWARD = "zq'7 \"é\\/+k9-tail"


def hiding(*secrets):
    return Mask([Target("shop", secrets=frozenset(secrets))])


@pytest.mark.parametrize(
    "spell",
    [str, json.dumps, brief, quote, quote_plus, shlex.quote, repr, lambda text: json.dumps(json.dumps(text))],
)
def test_every_spelling_is_hidden(spell):
    assert hiding(AWKWARD)(spell(AWKWARD)).strip("'\"\\") == "***"


@pytest.mark.parametrize("limit", range(4, len(AWKWARD) + 3))
def test_a_secret_cut_short_is_hidden(limit):
    assert hiding(AWKWARD)(f"got {brief(AWKWARD, limit)} there") == 'got "***… there'


def test_other_text_before_an_ellipsis_stays():
    assert hiding("abcdefghij")("abcx… abc and…") == "abcx… abc and…"


def test_overlapping_secrets_leave_nothing():
    assert hiding("aaaabbbbcc", "bbbbccdddd")("(aaaabbbbccdddd)") == "(***)"


def test_a_short_secret_is_hidden_only_as_a_word():
    assert hiding("cat")(r"cat, locate, cats, a\ncat, a%20cat") == r"***, locate, cats, a\n***, a%20***"


@pytest.mark.parametrize(
    "server",
    [
        "API_KEY=s3cret node s.js",
        "DB=postgres://ann:s3cret@db.invalid/shop node s.js",
        "DB_CONNECTION_STRING='Server=db;Password=s3cret' node s.js",
        "node s.js --token s3cret",
        "node s.js --apiKey=s3cret",
        "node s.js postgres://ann:s3cret@db.invalid",
        "docker run -e PGPASSWORD=s3cret shop",
        "docker run --env=GITHUB_TOKEN=s3cret shop",
        "npx relay --header 'Authorization: Bearer s3cret'",
        "sh -c 'shop --password s3cret'",
        "http://s3cret@shop.invalid",
        "http://shop.invalid/?v=1&api_key=s3cret",
    ],
)
def test_where_secrets_are_found(server):
    assert Mask(resolve(server))("saw s3cret.") == "saw ***."


@pytest.mark.parametrize(
    ("header", "part"),
    [("Authorization: Bearer abc", "abc"), ("Cookie: a=1; token=abc", "abc"), ("X-Tenant: northwind", "northwind")],
)
def test_header_values_and_their_parts(header, part):
    assert Mask(resolve("http://shop.invalid", headers=[header]))(f"saw {part}") == "saw ***"


def test_our_own_environment(monkeypatch):
    monkeypatch.setenv("DEPLOY_KEY", "first-line-of-it\nsecond-line-of-it")
    monkeypatch.setenv("SSH_AUTH_SOCK", "/run/agent.sock")
    monkeypatch.setenv("GIT_AUTHOR_NAME", "conformance")
    assert Mask([])("second-line-of-it /run/agent.sock conformance") == "*** /run/agent.sock conformance"


def test_ordinary_values_do_not_shred_the_output():
    found = resolve(
        "USE_AUTH=true LEVEL=info node s.js --no-auth stdio --max-tokens 8080 --auth-mode oauth",
        "http://shop.invalid/mcp-server-2026-07-28/?v=1",
        headers=["X-Level: info", "Accept: application/json"],
    )
    text = "info 8080 true 1 stdio oauth application/json mcp-server-2026-07-28"
    assert Mask(found)(text) == text


def test_printable_shows_what_could_steer_a_terminal():
    assert printable("é\x1b[2J\r\n\r\x9b\u202e\ud800\n") == "é\\x1b[2J\n\\r\\x9b\\u202e\\ud800\n"
