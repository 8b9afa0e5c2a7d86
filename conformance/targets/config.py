"""Reads the servers of a host's config file. What differs between hosts is in dialects.yaml."""

import io
import json
import os
import tomllib
from dataclasses import replace
from pathlib import Path

from mcp_conformance import yamlfile
from mcp_conformance.errors import InputError, nearest
from mcp_conformance.jsondata import Json, Object, as_object, dig, objects
from mcp_conformance.targets import commands
from mcp_conformance.targets.remote import url_target, with_headers
from mcp_conformance.targets.sensitive import private
from mcp_conformance.targets.target import Target
from mcp_conformance.targets.variables import Variables, environment

MAX_COMMENTED_CHARACTERS = 100_000  # json5 is hundreds of times slower than json
_HOSTS = yamlfile.load(Path(__file__).with_name("dialects.yaml"))


def read(config: Path, select: list[str], folder: Path) -> list[Target]:
    """The selected servers, or else all that are enabled."""
    path = Path(os.path.normpath(folder / config.expanduser()))
    workspace = _workspace(path, folder)
    entries = _entries(_parse(path), path, folder, workspace)
    if not entries:
        raise InputError(f"{path}: no servers found under 'servers', 'mcpServers' or 'mcp_servers'")
    for name in select:
        if name not in entries:
            raise InputError(f"--mcp-select: {path} has no server '{name}'{nearest(name, entries)}")
    names = select or [name for name, (entry, _) in entries.items() if _is_enabled(entry)]
    if not names:
        raise InputError(f"{path}: every server is disabled; name one with --mcp-select")
    found = []
    for name in dict.fromkeys(names):
        entry, variables = entries[name]
        try:
            target = _target(entry, variables, workspace)
        except InputError as error:
            target = Target(name, problem=f"{config}: server '{name}': {error}")
        selector = (f"--mcp-config={config}", f"--mcp-select={name}")
        # A value such as SERVICE=inventory only repeats the entry's name, which is public.
        secrets = target.secrets | {secret for secret in variables.secrets if secret not in name}
        found.append(replace(target, name=name, secrets=secrets, selector=selector, from_config=True))
    return found


def _parse(path: Path) -> Json:
    text = yamlfile.read_text(path)
    is_toml = path.suffix.lower() == ".toml"
    try:
        return tomllib.loads(text) if is_toml else _parse_json(text)
    except RecursionError:
        raise InputError(f"{path}: the file is nested too deeply") from None
    except ValueError as error:
        cause = str(error).replace("<string>:", "line ")
        raise InputError(f"{path}: not valid {'TOML' if is_toml else 'JSON'}: {cause}") from None


def _parse_json(text: str) -> Json:
    try:
        return json.loads(text)
    except ValueError as error:
        if len(text) > MAX_COMMENTED_CHARACTERS:
            limit = f"comments and trailing commas are read only up to {MAX_COMMENTED_CHARACTERS:,} characters"
            raise ValueError(f"{error}; {limit}") from None
    import json5

    return json5.loads(text)


def _workspace(path: Path, folder: Path) -> Path:
    project = path.parent.parent if path.parent.name.lower() in _HOSTS["host_folders"] else path.parent
    if project.parent.name == ".devcontainer":  # one of several, each in a folder of its own
        return project.parent.parent
    return folder if project == Path.home() or any(map(path.match, _HOSTS["user_files"])) else project


def _entries(document: Json, path: Path, folder: Path, workspace: Path) -> dict[str, tuple[Json, Variables]]:
    known = dict.fromkeys([*_HOSTS["workspace_variables"], f"workspaceFolder:{workspace.name}"], str(workspace))
    known |= {"workspaceFolderBasename": workspace.name, "userHome": str(Path.home())}
    known |= {"pathSeparator": os.sep, "/": os.sep}
    entries, visited = {}, []
    for dialect in _HOSTS["dialects"]:
        keys = [folder.as_posix() if key == "$folder" else key for key in dialect["servers"]]
        if keys not in visited and path.match(dialect.get("file", "*")):
            visited.append(keys)
            inputs = objects(dig(document, *keys[:-1], "inputs"))
            for name, entry in as_object(dig(document, *keys)).items():
                entries[name] = entry, Variables(_HOSTS["syntaxes"][dialect["variables"]], known, inputs)
    return entries


def _is_enabled(entry: Json) -> bool:
    return dig(entry, "enabled") is not False and dig(entry, "disabled") is not True


def _target(entry: Json, variables: Variables, workspace: Path) -> Target:
    fields = {_HOSTS["aliases"].get(key, key): value for key, value in as_object(entry).items() if value is not None}
    if fields.get("type") in _HOSTS["unsupported_types"]:
        raise InputError(f"the transport '{fields['type']}' is not supported; use stdio or HTTP")
    if bool(fields.get("url")) == bool(fields.get("command")):
        raise InputError("give it either a 'command' or a 'url'")
    return _remote(fields, variables) if fields.get("url") else _local(fields, variables, workspace)


def _remote(fields: Object, variables: Variables) -> Target:
    for helper in _HOSTS["helpers"]:
        if helper in fields:
            raise InputError(f"'{helper}' would run a command; name the server with --mcp-server and --mcp-header")
    target = url_target(_text(fields["url"], "url", variables))
    headers = {name: value for name, value in _table(fields, "headers", variables).items() if value is not None}
    for name, variable in _table(fields, "env_http_headers", variables).items():
        headers[name] = environment(str(variable))
    if variable := fields.get("bearer_token_env_var"):
        headers["Authorization"] = f"Bearer {environment(str(variable))}"
    return replace(target, headers=with_headers(target.headers, headers))


def _local(fields: Object, variables: Variables, workspace: Path) -> Target:
    program, arguments = _text(fields["command"], "command", variables).strip(), fields.get("args", [])
    if not isinstance(arguments, list):
        raise InputError("'args' must be a list")
    if not program:
        raise InputError("'command' is empty")
    env = _env_file(fields, variables, workspace) | _table(fields, "env", variables)
    for name, value in env.items():
        variables.secrets |= private(name, value or "")
    cwd = workspace / commands.expand_home(_text(fields.get("cwd", ""), "cwd", variables))
    # Cursor takes a whole command line here. A path is never split, as it may hold spaces.
    is_command_line = not arguments and " " in program and not commands.has_folder(program.split()[0])
    words = commands.split(program) if is_command_line else [program]
    words += [_text(argument, "args", variables) for argument in arguments]
    return Target("", command=commands.command(words, cwd, env))


def _env_file(fields: Object, variables: Variables, workspace: Path) -> dict[str, str | None]:
    if not fields.get("envFile"):
        return {}
    from dotenv import dotenv_values

    path = workspace / commands.expand_home(_text(fields["envFile"], "envFile", variables))
    try:
        text = yamlfile.read_text(path)
    except InputError as error:
        raise InputError(f"{error}; provide that file, or remove 'envFile'") from None
    values = dotenv_values(stream=io.StringIO(text), interpolate=False)
    return {name: value for name, value in values.items() if value is not None}


def _table(fields: Object, key: str, variables: Variables) -> dict[str, str | None]:
    table = fields.get(key, {})
    if not isinstance(table, dict):
        raise InputError(f"'{key}' must map names to values")
    return {name: None if value is None else _text(value, f"{key}.{name}", variables) for name, value in table.items()}


def _text(value: Json, key: str, variables: Variables) -> str:
    if isinstance(value, int | float):
        return json.dumps(value)
    if not isinstance(value, str):
        raise InputError(f"'{key}' must hold text")
    return variables.expand(value)
