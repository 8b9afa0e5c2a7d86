import json
import stat

import pytest

from mcp_conformance import yamlfile
from mcp_conformance.cli import main
from mcp_conformance.commands.init.drafts import _example_arguments
from mcp_conformance.servers.scenario import loader
from tests.judging import findings, judge, target_for
from tests.planted.harness import serve, valid_variant
from tests.recorder.conversations import Conversation

HOSTILE = 'x"\n  - name: wipe\r#\x85\u2028\x1b[2J: {$$join: [1]} $server'
TEXT = {"content": [{"type": "text", "text": "done"}]}
READ_ONLY = {"readOnlyHint": True, "openWorldHint": False}


@pytest.fixture(autouse=True)
def _in_folder(folder, monkeypatch):
    monkeypatch.chdir(folder)


def switched_on(path):
    """As a user does it."""
    lines = path.read_text(encoding="utf-8").split("\n")
    path.write_text("\n".join(line.replace("  # ", "  ", 1) if line[:4] == "  # " else line for line in lines))
    return loader.users([path], set())


def test_only_what_cannot_write_is_switched_on_and_text_stays_text(folder, capsys):
    calls, file = [], folder / "mcp-scenarios.yaml"
    city = {"type": "string", "description": "A city, e.g. 'Lisbon'"}
    odd = {"type": "object", "properties": {HOSTILE: {"const": HOSTILE}, "no": {"enum": ["1e3"]}}}

    @valid_variant()
    def shop(server):
        server.tools.clear()
        server.add_tool(
            "weather", TEXT, inputSchema={"type": "object", "properties": {"city": city}, "required": ["city"]}
        )
        place = {"type": "object", "properties": {"folder": {"type": "string"}}, "required": ["folder"]}
        server.add_tool("wipe", TEXT, annotations=None, description=HOSTILE, inputSchema=place)
        server.add_tool(
            "search", TEXT, annotations={"readOnlyHint": True}, description="Uses opensesame99", inputSchema=place
        )
        server.add_tool(HOSTILE, TEXT, annotations=None, inputSchema=odd | {"required": [HOSTILE, "no"]})
        server.add_tool("odd", TEXT, inputSchema=odd)
        server.on_request("tools/call")(calls.append)

    with serve(shop) as url:
        assert main(["init", f"--mcp-server={url}", "--mcp-header=Authorization: Bearer opensesame99"]) == 0
    assert not calls
    assert "5 tools, 3 of them switched off" in capsys.readouterr().out
    text = file.read_text(encoding="utf-8")
    assert "opensesame99" not in text
    assert text.replace("\n", "").isprintable()
    unedited = loader.users([file], set())
    assert ({name: tool["arguments"] for name, tool in unedited.samples.items()}, unedited.scenarios) == (
        {"weather": {"city": "Lisbon"}, "odd": {}},
        [],
    )
    edited = switched_on(file)
    assert list(edited.samples) == ["weather", "wipe", "search", HOSTILE, "odd"]
    assert [edited.samples[name]["arguments"]["folder"] for name in ("wipe", "search")] == ["example", "."]
    assert edited.samples[HOSTILE]["arguments"] == {HOSTILE: HOSTILE, "no": "1e3"}


def test_a_tool_is_off_if_any_server_of_a_config_may_write_with_it(folder):
    def offering(annotations):
        @valid_variant(name=str(annotations))
        def server_with_one_tool(server):
            server.tools.clear()
            server.add_tool("query", TEXT, annotations=annotations)

        return serve(server_with_one_tool)

    with offering(READ_ONLY) as first, offering(None) as second:
        (folder / "mcp.json").write_text(json.dumps({"mcpServers": {"a": {"url": first}, "b": {"url": second}}}))
        assert main(["init", "--mcp-config=mcp.json", "-o", "new/mine.yaml"]) == 0
    assert loader.users([folder / "new/mine.yaml"], set()).samples == {}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--mcp-server=reference", "-o", "mine.yaml"], "mine.yaml exists"),
        ([], "name a server"),
        (["--mcp-server=no-such-server"], "no-such-server"),
        (["--mcp-traffic=mine.yaml"], "not a recording"),
    ],
)
def test_after_a_mistake_nothing_is_written(folder, capsys, arguments, cause):
    (folder / "mine.yaml").write_text("mine")
    assert main(["init", *arguments]) == 2
    assert cause in capsys.readouterr().err
    assert [(file.name, file.read_text()) for file in folder.iterdir()] == [("mine.yaml", "mine")]


def test_recorded_calls_become_scenarios_that_pass_and_notice_a_change(folder):
    talk, file = Conversation(), folder / "mcp-scenarios.yaml"
    talk.handshake()
    listed = [{"name": name, "inputSchema": {"type": "object"}, "annotations": READ_ONLY} for name in ("add", "echo")]
    talk.request("tools/list", {}, {"tools": [*listed, {"name": "wipe", "inputSchema": {"type": "object"}}]})
    talk.call("add", {"a": "2"}, TEXT | {"isError": True})
    talk.call("add", {"a": 2, "b": 3}, TEXT)
    talk.call("echo", {"text": "$server.url costs $5"}, TEXT)
    talk.call("echo", {"text": "masked-0a1b2c3d"}, TEXT)
    talk.call("wipe", {}, TEXT)
    talk.call("unlisted", {}, TEXT)

    assert main(["init", f"--mcp-traffic={talk.save(folder)}"]) == 0
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    written = loader.users([file], set())
    assert [each.id for each in written.scenarios] == ["user/tool-add", "user/tool-add.2", "user/tool-echo"]
    assert yamlfile.load(file)["tools"][0] == {"name": "add", "arguments": {"a": 2, "b": 3}}
    assert list(written.samples) == ["add", "echo"]

    @valid_variant()
    def add_is_broken(server):
        server.on_result("tools/call")(lambda result, request: result | {"isError": request.name == "add"})

    for plant, failing in [(None, 0), (add_is_broken, 1)]:
        with serve(plant) as url:
            results = judge(target_for(url), written.scenarios, revisions=("2026-07-28",))
        assert len(findings(results)) == failing
        assert sum(result.outcome == "passed" for result in results) == 3 - failing
    assert len(switched_on(file).scenarios) == 6


def test_arguments_get_usual_values_and_a_tool_that_writes_never_gets_the_working_directory():
    names = ["due_date", "update", "currency", "folder"]
    schema = {"properties": {name: {"type": "string"} for name in names}, "required": names}
    reading, writing = (_example_arguments({"inputSchema": schema}, read_only=each)[0] for each in (True, False))
    assert reading == {"due_date": "2025-01-01", "update": "example", "currency": "USD", "folder": "."}
    assert writing == reading | {"folder": "example"}
