"""Reads a command line as people type it. No shell is involved."""

import os
import re
import shlex
import shutil
import sys
from itertools import pairwise
from pathlib import Path, PureWindowsPath

from mcp_conformance.errors import InputError
from mcp_conformance.targets.target import Command

_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)
_WINDOWS_PATH = re.compile(r"""(?:^|[\s"'=])(?:[A-Za-z]:|\.\.?)\\\w""")
_QUOTED = re.compile(r""""(?:\\.|[^"\\])*"|'[^']*'|\\[^\w\s]""")
# `>` counts only at the start of a word, which spares `mcp>=2`.
_OPERATOR = re.compile(r"&&|\|\|?|`|\$\(|;(?=\s|$)|(?<!\S)(?:&|\d?>|<)")

_LAUNCHERS = re.compile(
    r"(pythonw?|py|pypy)[\d.]*|uvx?|pipx|poetry|node|npx|npm|pnpm|yarn|bunx?|deno|tsx|dotnet|dnx|go|cargo|java|ruby|php"
    r"|docker|podman|env|sh|bash|cmd|/c|run|exec|dlx|tool|start|\.+"
)
_SCRIPT_SUFFIXES = (".py", ".js", ".mjs", ".cjs", ".ts", ".jar", ".dll", ".csproj", ".cs", ".go", ".rb", ".php", ".sh")
_OPTIONS_WITH_VALUES = {"-c", "-e", "-p", "-v", "-W", "-X", "--directory", "--env", "--from", "--python", "--with"}
# A launcher, and the word after which it passes the rest to a server that has no name on the command line.
_BEFORE_OWN_ARGUMENTS = re.compile(r"(cargo|dotnet|npm) --|(go|node|bun) \.|(p?npm|yarn|bun) start|(py\S*|sh|bash) -c")
_SUBCOMMANDS = {"stdio", "http", "sse", "streamable-http", "mcp", "serve", "server"}


def parse(text: str, folder: Path) -> Command:
    if is_file(folder, text.strip()):
        return command([text.strip()], folder, {})
    words = split(text)
    env: dict[str, str | None] = {}
    while words and (assignment := _ASSIGNMENT.fullmatch(words[0])):
        env[assignment[1]] = expand_home(assignment[2])
        del words[0]
    if not words:
        raise InputError("the command names no program")
    return command(_join_program(words, folder), folder, env)


def split(text: str) -> list[str]:
    lexer = shlex.shlex(re.sub(r"\\\r?\n", " ", text), posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if sys.platform == "win32" or _WINDOWS_PATH.search(text):
        lexer.escape = ""
    try:
        words = list(lexer)
    except ValueError:
        raise InputError("the command has an unclosed quote or ends in a backslash") from None
    if operator := _OPERATOR.search(_QUOTED.sub("quoted", text)):
        raise InputError(
            f"'{operator[0]}' needs a shell, and the command runs without one; "
            "put the command in a script, or write sh -c '...'"
        )
    return words


def parse_or_use_shell(text: str, folder: Path, *, passes_arguments: bool = False) -> Command:
    """For a client's command, which the official suite runs in a shell."""
    if sys.platform != "win32" and (_OPERATOR.search(_QUOTED.sub("quoted", text)) or re.search(r"\$[{\w]", text)):
        return Command(("sh", "-c", text + ' "$@"' * passes_arguments, "sh"), folder)
    return parse(text, folder)


def command(words: list[str], cwd: Path, env: dict[str, str | None]) -> Command:
    program, *arguments = map(expand_home, words)
    # Windows looks for a relative program in our folder, not in the server's.
    if is_file(cwd, program) and (has_folder(program) or not shutil.which(program)):
        program = str(cwd / program)
    return Command((program, *arguments), cwd, env)


def has_folder(word: str) -> bool:
    return "/" in word or "\\" in word


def name_of(argv: tuple[str, ...]) -> str:
    """The name by which a person knows a command: that of the script or package, not of what launches it."""
    word = _script_or_package(argv)
    in_shell = not {"sh", "bash", "cmd"}.isdisjoint([_program_name(argv).lower(), *argv])
    if in_shell and " " in word and not word.endswith(_SCRIPT_SUFFIXES):  # a command line, as after `bash -lc`
        return name_of(tuple(word.split() or ["server"]))
    return PureWindowsPath(word).name.partition("@")[0] or _program_name(argv)


def identifying_words(argv: tuple[str, ...]) -> set[str]:
    """The arguments that say what is run, as opposed to the values that it is given."""
    words = {*filter(_LAUNCHERS.fullmatch, argv), *_SUBCOMMANDS, _script_or_package(argv)}
    return {word for word in words if " " not in word}


def _program_name(argv: tuple[str, ...]) -> str:
    return re.sub(r"(?i)\.(exe|cmd|bat)$", "", PureWindowsPath(argv[0]).name)


def _script_or_package(argv: tuple[str, ...]) -> str:
    """The argument that tells a launcher what to run, if there is one. The name is published, so it is never taken
    from the server's own arguments, which may be secret."""
    launcher = _program_name(argv).lower()
    if not _LAUNCHERS.fullmatch(launcher):
        return ""
    words, in_own_arguments = [], False
    for previous, word in pairwise((launcher, *argv[1:])):
        in_own_arguments |= bool(_BEFORE_OWN_ARGUMENTS.fullmatch(f"{launcher} {previous}"))
        if previous in _OPTIONS_WITH_VALUES or re.search(r"^-|=|://", word):
            continue
        if _LAUNCHERS.fullmatch(word):
            launcher = launcher if word in ("run", "start") or word.startswith(".") else word
        elif not in_own_arguments or word in _SUBCOMMANDS or word.endswith(_SCRIPT_SUFFIXES):
            words.append(word)
    scripts = [word for word in words if word.endswith(_SCRIPT_SUFFIXES)]
    return next(iter(scripts + words), "")


def _join_program(words: list[str], folder: Path) -> list[str]:
    """Puts an unquoted program such as C:\\Program Files\\node.exe together again."""
    if has_folder(words[0]):
        for count in range(1, len(words) + 1):
            if is_file(folder, program := " ".join(words[:count])):
                return [program, *words[count:]]
    return words


# os.path takes any text, where pathlib raises on a long name or an unknown user.
def is_file(folder: Path, name: str) -> bool:
    return os.path.isfile(folder / expand_home(name))  # noqa: PTH113


def expand_home(word: str) -> str:
    return os.path.expanduser(word) if re.match(r"~($|[/\\])", word) else word  # noqa: PTH111
