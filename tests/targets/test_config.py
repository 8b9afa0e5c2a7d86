import json
from pathlib import Path

import pytest

from mcp_conformance.errors import InputError
from mcp_conformance.targets.secrets import Mask
from tests.targets.options import resolve

NOTES = {"notes": {"command": "deno", "args": ["notes.ts"], "env": {"PORT": 81}}}


@pytest.fixture
def read(tmp_path):
    def read(document, name=".vscode/mcp.json", **options):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes((document if isinstance(document, str) else json.dumps(document)).encode())
        return resolve(config=Path(name), folder=tmp_path, **options)

    return read


@pytest.mark.parametrize(
    ("name", "document"),
    [
        (".vscode/mcp.json", {"servers": NOTES}),
        (".vscode/settings.json", {"mcp": {"servers": NOTES}}),
        ("notes.code-workspace", {"settings": {"mcp": {"servers": NOTES}}}),
        (".vs/mcp.json", {"servers": NOTES}),
        (".mcp.json", {"mcpServers": NOTES}),
        (".cursor/mcp.json", {"mcpServers": NOTES}),
        (".gemini/settings.json", {"mcpServers": NOTES}),
        ("Claude/claude_desktop_config.json", {"mcpServers": NOTES}),
        (".devcontainer/web/devcontainer.json", {"customizations": {"vscode": {"mcp": {"servers": NOTES}}}}),
        (".codex/config.toml", '\ufeff[mcp_servers.notes]\r\ncommand="deno"\r\nargs=["notes.ts"]\r\nenv.PORT="81"'),
        ("saved.json", f'\ufeff// mine\r\n{{"$schema": "http://a//b", /* x */ "servers": {json.dumps(NOTES)},}}\r\n'),
    ],
)
def test_each_dialect(read, tmp_path, name, document):
    [target] = read(document, name)
    assert (target.name, target.command.argv, target.command.env) == ("notes", ("deno", "notes.ts"), {"PORT": "81"})
    assert target.command.cwd == tmp_path
    assert target.selector == (f"--mcp-config={Path(name)}", "--mcp-select=notes")


def test_claude_code_adds_the_servers_of_this_project_only(read, tmp_path):
    projects = {tmp_path.as_posix(): {"mcpServers": NOTES}, "/other": {"mcpServers": {"other": {"command": "x"}}}}
    found = read({"mcpServers": {"mine": {"command": "x"}}, "projects": projects}, ".claude.json")
    assert [target.name for target in found] == ["mine", "notes"]


def test_variables(read, tmp_path, monkeypatch):
    monkeypatch.setenv("SHADE", "${red}")
    monkeypatch.setenv("MCP_INPUT_NOTES_PIN", "4711")
    inputs = [{"id": "notes.pin", "password": True, "default": "0000"}, {"id": "size", "default": "big"}]
    expected = {
        "${workspaceFolder}/a b": f"{tmp_path}/a b",
        "${workspaceFolderBasename}": tmp_path.name,
        "${userHome}": str(Path.home()),
        "${env:SHADE}-${SHADE}": "${red}-${red}",
        "${NOT_SET_ANYWHERE:-http://a}": "http://a",
        "${CLAUDE_PROJECT_DIR:-.}": str(tmp_path),
        "$SHADE": "$SHADE",
        "${input:notes.pin}": "4711",
        "${input:size}": "big",
    }
    [target] = read({"inputs": inputs, "servers": {"notes": {"command": "x", "args": list(expected)}}})
    assert list(target.command.argv[1:]) == list(expected.values())
    assert Mask([target])("4711 big") == "*** big"


@pytest.mark.parametrize(
    ("name", "expected"), [("settings.json", "red red"), ("claude_desktop_config.json", "$SHADE ${SHADE}")]
)
def test_hosts_with_their_own_idea_of_variables(read, monkeypatch, name, expected):
    monkeypatch.setenv("SHADE", "red")
    [target] = read({"mcpServers": {"notes": {"command": "x", "args": ["$SHADE ${SHADE}"]}}}, name)
    assert target.command.argv[1] == expected


def test_env_lies_over_the_env_file(read, tmp_path):
    (tmp_path / ".env").write_bytes('\ufeffA=1\r\n# note\r\nexport B="from the file"\r\nC=3\r\n'.encode())
    entry = {"command": "x", "envFile": ".env", "cwd": "app", "env": {"A": True, "C": None}}
    [target] = read({"servers": {"notes": entry}})
    assert (target.command.env, target.command.cwd) == (
        {"A": "true", "B": "from the file", "C": None},
        tmp_path / "app",
    )
    assert Mask([target])("true, from the file") == "true, ***"


@pytest.mark.parametrize(
    ("command", "argv"), [("npx -y notes", ("npx", "-y", "notes")), (r"D:\My Notes\a.exe", (r"D:\My Notes\a.exe",))]
)
def test_a_command_line_is_split_but_a_path_is_not(read, command, argv):
    assert read({"servers": {"notes": {"command": command}}})[0].command.argv == argv


def test_a_value_that_repeats_the_name_does_not_hide_it(read):
    [target] = read({"servers": {"inventory": {"command": " x ", "env": {"SERVICE": "inventory"}}}})
    assert (Mask([target])(target.name), target.command.argv) == ("inventory", ("x",))


def test_codex_names_the_variables_that_hold_headers(read, monkeypatch):
    monkeypatch.setenv("NOTES", "abc")
    document = """[mcp_servers.notes]
        url = "http://notes.invalid"
        bearer_token_env_var = "NOTES"
        http_headers = { A = "1" }
        env_http_headers = { B = "NOTES" }"""
    assert read(document, "config.toml")[0].headers == {"A": "1", "B": "abc", "Authorization": "Bearer abc"}


def test_disabled_servers_run_only_when_selected(read):
    document = {"servers": NOTES | {"a": {"command": "x", "disabled": True}, "b": {"command": "x", "enabled": False}}}
    assert [target.name for target in read(document)] == ["notes"]
    assert [target.name for target in read(document, select=["b"])] == ["b"]


@pytest.mark.parametrize(
    ("entry", "remedy"),
    [
        ({"command": "${input:api-key}"}, "set the environment variable MCP_INPUT_API_KEY"),
        ({"command": "${env:NOT_SET_ANYWHERE}"}, "NOT_SET_ANYWHERE is not set"),
        ({"command": "${command:python.interpreterPath}"}, "would run a command"),
        ({"command": "${config:python.path}"}, "known only to the host"),
        ({"command": "x", "envFile": "absent.env"}, "remove 'envFile'"),
        ({"command": "x", "args": "a b"}, "'args' must be a list"),
        ({"command": ["x"]}, "'command' must hold text"),
        ({"command": "x", "env": ["A=1"]}, "'env' must map"),
        ({"url": "http://a.invalid", "headersHelper": "login"}, "--mcp-header"),
        ({"url": "http://a.invalid", "headers": {"A": "x\ny"}}, "line break"),
        ({"url": "unix:///run/a.sock"}, "must start with http://"),
        ({"url": "http://a.invalid", "type": "ws"}, "'ws' is not supported"),
        ({"url": "http://a.invalid", "command": "x"}, "either a 'command' or a 'url'"),
        ("node a.js", "either a 'command' or a 'url'"),
    ],
)
def test_an_entry_with_a_problem_does_not_stop_the_others(read, entry, remedy):
    broken, notes = read({"servers": {"broken": entry} | NOTES})
    assert "server 'broken'" in broken.problem
    assert remedy in broken.problem
    assert (broken.command, broken.url, notes.problem) == (None, None, "")


@pytest.mark.parametrize(
    ("document", "options", "cause"),
    [
        ('{\n"servers": {,}}', {}, "not valid JSON: line 2"),
        ("", {}, "not valid JSON"),
        ("[", {"name": "config.toml"}, "not valid TOML"),
        pytest.param("[" * 90_000, {}, "nested too deeply|not valid JSON", id="deep"),
        pytest.param("//" + " " * 100_000, {}, "only up to 100,000 characters", id="long"),
        ([], {}, "no servers found"),
        ({"servers": {"a": {"disabled": True}}}, {}, "every server is disabled"),
        ({"servers": NOTES}, {"select": ["note"]}, "did you mean 'notes'"),
    ],
)
def test_a_file_that_cannot_be_used(read, document, options, cause):
    with pytest.raises(InputError, match=cause):
        read(document, **options)


def test_headers_never_spread_over_the_servers_of_a_file(read):
    document = {"servers": {"a": {"url": "http://a.invalid"}, "b": {"url": "http://b.invalid", "headers": {"k": "1"}}}}
    with pytest.raises(InputError, match="choose with --mcp-select"):
        read(document, headers=["K: 2"])
    assert [target.headers for target in read(document, headers=["K: 2"], select=["b"])] == [{"K": "2"}]
