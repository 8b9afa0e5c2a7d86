import subprocess
import sys
from pathlib import Path

import pytest

from mcp_conformance.errors import InputError
from mcp_conformance.targets.secrets import Mask
from tests.targets.options import resolve

URL = "http://127.0.0.1:3000/mcp"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="a backslash is no escape on Windows")


@pytest.mark.parametrize(
    ("typed", "argv"),
    [
        ("  python   server.py ", ["python", "server.py"]),
        ("""node "my server.js" --title='a b' "" #1""", ["node", "my server.js", "--title=a b", "", "#1"]),
        (r'"C:\Program Files\node.exe" .\src\main.js', [r"C:\Program Files\node.exe", r".\src\main.js"]),
        (r"C:\tools\npx.cmd -y shop", [r"C:\tools\npx.cmd", "-y", "shop"]),
        ("uvx --with mcp>=2 shop", ["uvx", "--with", "mcp>=2", "shop"]),
        ("sh -c 'make && ./shop | tee log'", ["sh", "-c", "make && ./shop | tee log"]),
        ("relay http://a.invalid/?x=1&y=2", ["relay", "http://a.invalid/?x=1&y=2"]),
        ("python \\\n  server.py", ["python", "server.py"]),
        ("python ~/server.py a~b", ["python", f"{Path.home()}/server.py", "a~b"]),
        pytest.param(r"python my\ server.py \;", ["python", "my server.py", ";"], marks=posix_only),
    ],
)
def test_commands_are_split_as_typed(typed, argv, tmp_path):
    [target] = resolve(typed, folder=tmp_path)
    assert (list(target.command.argv), target.command.cwd, target.url) == (argv, tmp_path, None)


def test_leading_assignments_become_the_environment():
    [target] = resolve("LEVEL=info TITLE='a b' EMPTY= node server.js PORT=1")
    assert target.command.env == {"LEVEL": "info", "TITLE": "a b", "EMPTY": ""}
    assert target.command.argv == ("node", "server.js", "PORT=1")


@pytest.mark.parametrize(("name", "rest"), [("Ann's R&D server", []), ("shop server", ["--stdio"])])
def test_an_existing_program_needs_no_quotes(name, rest, tmp_path):
    (tmp_path / name).touch()
    [target] = resolve(" ".join([f"./{name}", *rest]), folder=tmp_path)
    assert target.command.argv == (str(tmp_path / name), *rest)


def test_reference_runs_in_this_interpreter():
    [target] = resolve("reference")
    assert target.command.argv == (sys.executable, "-m", "mcp_conformance.reference")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"server": "cd app && node s.js"}, "--mcp-server: '&&' needs a shell"),
        ({"server": "cd app; node s.js"}, "';' needs a shell"),
        ({"server": "node s.js 2>log"}, "'2>' needs a shell"),
        ({"server": "node 's3cret"}, "unclosed quote"),
        ({"server": ""}, "names no program"),
        ({"server": "TOKEN=s3cret"}, "names no program"),
        ({"server": "localhost:3000/mcp"}, "start it with http://"),
        ({"server": "[::1]:3000"}, "start it with http://"),
        ({"server": "shop.invalid/mcp"}, "start it with http://"),
        ({"server": "ws://shop.invalid"}, "must start with http://"),
        ({"server": "http:/shop.invalid"}, "needs a host"),
        ({"server": "http://ann:s3cret/x@shop.invalid"}, "host or port is not valid"),
        ({"select": ["shop"]}, "add --mcp-config"),
        ({"server": "reference", "launches": ["node s.js"]}, "--mcp-launch: needs exactly one server with a URL"),
        ({"launches": ["node a.js", "node b.js"]}, "--mcp-launch: needs exactly 2 servers with a URL"),
        ({"server": "reference", "replicas": [URL]}, "--mcp-replica: needs exactly one server with a URL"),
        ({"replicas": ["http://ann:s3cret@b.invalid"]}, "credentials of its server"),
        ({"headers": ["Bearer s3cret"]}, "--mcp-header: write it as 'Name: value'"),
        ({"headers": ["Bearer s3cret: x"]}, "name is not valid"),
        ({"headers": ["X-Key: s3cret\r\nHost: b"]}, "X-Key holds a line break"),
        ({"headers": ["X-Key: s3cret${env:NOT_SET_ANYWHERE}"]}, "NOT_SET_ANYWHERE is not set"),
    ],
)
def test_a_mistake_is_named_without_its_secret(options, cause):
    rest = dict(options)
    with pytest.raises(InputError) as raised:
        resolve(rest.pop("server", URL), **rest)
    assert cause in str(raised.value)
    assert "s3cret" not in str(raised.value)


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("uv run --with rich python -u src/server.py --port 1", "server.py"),
        ("python3.12 -m shop.server", "shop.server"),
        ("npx.cmd -y @acme/shop@latest /data", "shop"),
        ("dotnet run --project src/Shop", "Shop"),
        ("docker run -i --rm -e LEVEL acme/shop", "shop"),
        ("go run .", "go"),
        ("go run . stdio", "stdio"),
        ("go run . s3cret", "go"),
        ("npm start -- --account s3cret", "npm"),
        ("npm run mcp -- s3cret", "mcp"),
        ("cargo run --bin shop -- s3cret", "shop"),
        ("cargo run -- s3cret", "cargo"),
        ("uv run --project . shop", "shop"),
        ("node '/My Projects/index'", "index"),
        ("npm exec -- shop", "shop"),
        ("uv run -- shop s3cret", "shop"),
        ("python -c 'import shop' s3cret", "python"),
        ("bash -lc 'shop s3cret'", "shop"),
        ("bash -lc 'node /srv/s.js s3cret'", "s.js"),
        ("./bin/shop --stdio", "shop"),
        ("node 'my [new] server.js'", "my-new-server.js"),
        ("npx --token s3cret-value", "server"),
        ("https://ann:pw@shop.invalid/mcp/?key=s3cret", "shop.invalid/mcp"),
        ("https://shop.invalid/s/Zk3x9Qw1Lm8Vb2Nc7Rt5Yh/mcp", "shop.invalid/s/-/mcp"),
        ("http://[::1]:3000/mcp", "1:3000/mcp"),
    ],
)
def test_names(typed, name):
    assert resolve(typed)[0].name == name


def test_names_are_unique_and_a_repeated_server_counts_once():
    found = resolve("python a/server.py", "python b/server.py", "python a/server.py")
    assert [target.name for target in found] == ["server.py", "server.py-2"]


def test_url_credentials_become_a_header():
    [target] = resolve("HTTP://ann:p%40ss@shop.invalid/mcp")
    assert (target.url, target.headers) == ("http://shop.invalid/mcp", {"Authorization": "Basic YW5uOnBAc3M="})
    assert Mask([target])(f"{target.selector[0]} p@ss YW5uOnBAc3M=") == (
        "--mcp-server=HTTP://ann:***@shop.invalid/mcp *** ***"
    )


def test_launch_replicas_and_headers_reach_only_the_url(monkeypatch):
    monkeypatch.setenv("SHOP", "abc\n")
    header = "Authorization: Bearer ${env:SHOP}"
    local, remote = resolve("reference", URL, launches=["node s.js"], replicas=["http://b.invalid"], headers=[header])
    assert (local.headers, local.selector) == ({}, ("--mcp-server=reference",))
    assert remote.headers == {"Authorization": "Bearer abc"}
    assert (remote.command.argv, remote.replicas) == (("node", "s.js"), ("http://b.invalid",))
    assert remote.selector == (
        f"--mcp-server={URL}",
        "--mcp-launch=node s.js",
        "--mcp-replica=http://b.invalid",
        f"--mcp-header={header}",
    )


def test_launches_are_paired_with_the_urls_in_order():
    urls = [f"http://127.0.0.1:{port}/mcp" for port in (1, 2, 3)]
    found = resolve(urls[0], "shop", *urls[1:], launches=["first", "", "third"])
    assert [target.command and target.command.argv for target in found] == [("first",), ("shop",), None, ("third",)]
    with pytest.raises(InputError, match="one for each URL, in the same order"):
        resolve(*urls, launches=["first"])


def test_a_replaced_header_stays_secret():
    [target] = resolve(URL, headers=["X-Key: first", "x-key: second"])
    assert target.headers == {"x-key": "second"}
    assert Mask([target])(" ".join(target.selector[1:])) == "--mcp-header=X-Key: *** --mcp-header=x-key: ***"


def test_odd_quoting_does_not_carry_a_secret_past_the_mask():
    [target] = resolve("""TOKEN=s3c"ret v"alue FAULT=unknown-method node s.js""")
    assert Mask([target])(target.selector[0]) == "--mcp-server='TOKEN=***' FAULT=unknown-method node s.js"


def test_config_libraries_load_only_for_a_config():
    code = "import sys, mcp_conformance.targets.resolve; print({'json5', 'tomllib', 'dotenv'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
