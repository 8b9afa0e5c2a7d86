import html
import json
import re
import shlex
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcp_conformance.jsondata import brief
from mcp_conformance.reports.text import printable
from mcp_conformance.targets.secrets import Mask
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


@settings(max_examples=100, derandomize=True, database=None, deadline=None)
@given(
    st.text("ab1nu &<'\"\\/%+;#\né😀", max_size=8),
    st.lists(st.sampled_from([json.dumps, repr, html.escape, quote, quote_plus, shlex.quote]), max_size=2),
)
def test_no_mixture_of_escapes_shows_a_secret(middle, spellings):
    text = secret = f"Zq7k{middle}Wx9z"
    for spell in spellings:
        text = spell(text)
    assert "Wx9z" not in hiding(secret)(text)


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
    monkeypatch.setenv("CI_COMMIT_MESSAGE", "Fix the token: run it again")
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


@pytest.mark.parametrize("start", ["", "ok\n", "ok\r\n \t", "\u00a0", "a line that may be wrapped "])
@pytest.mark.parametrize(
    "command", ["::error::x", "::add-mask::x", "::Warning file=a::x", "##[error]x", "##vso[task.x]", "###teamcity[x]"]
)
def test_no_text_is_a_ci_command(start, command):
    shown = printable(start + command)
    assert not re.search(r"(^|\s)::|##\w*\[", shown)
    assert printable(shown) == shown


def test_text_that_only_resembles_a_ci_command_stays():
    text = "::1 ::ffff:127.0.0.1 std::vector::size mcp/shop::errors/x[1]\n## Heading"
    assert printable(text) == text


@pytest.mark.parametrize(
    "spelling",
    [
        "a&amp;b&lt;c&#x27;d&quot;e+é",
        "a&#38;b&#60;c&#039;d&#34;e&plus;&eacute;",
        r"a\u0026b\u003Cc\u0027d\u0022e\u002B\u00E9",
        "a%26b%3cc'd%22e%2b%c3%a9",
        r"a\\u0026amp;b%253Cc'd\\\"e+\xc3\xa9",
    ],
)
def test_the_escapes_of_other_languages_and_their_mixtures(spelling):
    assert hiding("a&b<c'd\"e+é")(f"saw {spelling}.") == "saw ***."


@pytest.mark.parametrize(
    "value",
    [
        '{"apiKey":"s3cret"}',
        '{\n\t"a": [{"b": {"client_secret": "s3cret"}}]\n}',
        json.dumps({"inner": json.dumps({"deeper": json.dumps({"token": "s3cret"})})}),
        '{"tokens": ["other", "s3cret"]}',
        '{"env": [{"name": "DB_PW", "value": "s3cret"}]}',
        '{"headers": {"Authorization": "Bearer s3cret"}}',
        '{"args": ["--token", "s3cret"]}',
        '{"db": "postgres://ann:s3cret@db.invalid/shop"}',
        '{"db": "Server=db;Pwd=s3cret"}',
        '{"token": "s3cret", broken',
        "{'password': 's3cret'}",
        "{password: s3cret, user: ann}",
        "db:\n  password: s3cret\n  user: ann",
        "keys:\n  - s3cret\n",
        "password: |\n  s3cret\n",
        '[db]\npassword = "s3cret"',
        "<db><password>s3cret</password></db>",
        "Server=db;Password=s3cret;",
        "Driver={ODBC 18};PWD={s3cret};UID=ann",
        "Endpoint=sb://bus.invalid/;SharedAccessKey=s3cret",
        "host=db password=s3cret user=ann",
        "user=ann,password=s3cret,ssl=true",
        "user=ann&pw=s3cret&ssl=true",
        "jdbc:sqlserver://db.invalid;user=ann;password=s3cret",
        "https://api.invalid/?access_token=s3cret#top",
        "https://api.invalid/?config=" + quote('{"apiKey":"s3cret"}'),
        "ann:s3cret@tcp(db.invalid)/shop",
    ],
)
def test_a_secret_inside_a_structure(value, monkeypatch):
    commands = [["shop", "--config", value], ["shop", f"--config={value}"], ["env", f"CONFIG={value}", "shop"]]
    masks = [Mask(resolve(shlex.join(command))) for command in commands]
    masks.append(Mask(resolve(f"CONFIG={shlex.quote(value)} shop")))
    if "\n" not in value:
        masks.append(Mask(resolve("http://shop.invalid", headers=[f"X-Config: {value}"])))
    monkeypatch.setenv("CONFIG", value)
    assert {mask("ann saw s3cret.") for mask in [*masks, Mask()]} == {"ann saw ***."}


@pytest.mark.parametrize(
    ("argument", "secret"),
    [
        ("Server=db;Password=two words;", "two words"),
        ("Password='it''s;here';Server=db", "it's;here"),
        ('{"password": "a\\"b\\u00e9"}', 'a"bé'),
        ('{"credentials": {"main": "long-enough"}}', "long-enough"),
        ("--tokens=first-token,second-token", "second-token"),
        ("--auth=ann:s3cret", "s3cret"),
        ("--password=a b;c", "a b;c"),
        ("xy_Zk3x9Qw1Lm8Vb2Nc7Rt5Yh", "xy_Zk3x9Qw1Lm8Vb2Nc7Rt5Yh"),
    ],
)
def test_the_whole_of_a_secret_is_found(argument, secret):
    assert Mask(resolve(shlex.join(["shop", argument])))(f"saw {secret}.") == "saw ***."


@pytest.mark.parametrize(
    "name", ["DB_PW", "ROOTPW", "DBPASS", "ACCESSKEY", "GH_TOKENS", "apiKeys", "PASSWORDS", "AWS_CREDS", "PHPSESSID"]
)
def test_names_that_mark_a_secret(name):
    assert Mask(resolve(f"{name}=s3cret-value shop"))("s3cret-value") == "***"


@pytest.mark.parametrize("name", ["PWD", "OLDPWD", "MONKEY", "GIT_ASKPASS", "PROXY_BYPASS", "KEYBOARD", "TOKENIZER"])
def test_names_that_only_resemble_them(name):
    assert Mask(resolve(f"{name}=plain-value shop"))("plain-value") == "plain-value"


def test_the_other_members_of_a_structure_stay():
    mask = Mask(resolve("""shop '{"auth": {"type": "basic", "token": "s3cret"}, "name": "inventory", "port": 80}'"""))
    assert mask("auth type basic token inventory 80 s3cret") == "auth type basic token inventory 80 ***"


@pytest.mark.parametrize(
    ("server", "name"),
    [
        ("docker run acme/auth:latest", "auth:latest"),
        ("deno run npm:shop@1", "npm:shop"),
        ("npx mcp-neo4j-cypher-server", "mcp-neo4j-cypher-server"),
    ],
)
def test_a_package_is_not_taken_for_a_secret(server, name):
    assert resolve(server)[0].name == name


def test_the_parts_of_a_private_value_that_is_no_secret_stay():
    headers = ["X-Tools: get_weather,list_items", 'X-More: ["get_weather_forecast"]', "X-Peer: localhost:3000"]
    text = "get_weather get_weather_forecast 3000"
    assert Mask(resolve("http://shop.invalid", headers=headers))(text) == text


def test_secrets_are_learnt_during_a_run():
    mask = Mask()
    mask.add("7", "en-US", *(f"session-{number:08}" for number in range(5000)))
    assert mask("7 en-US session-00004999 session-0000… session-99999999") == "7 en-US *** ***… session-99999999"
