"""What a saved report may show of a command, a URL or a header. Any value in them could be a secret that no name
gives away, and reports get published, so they show only what is known to be harmless."""

import os
import re
import shlex
from pathlib import Path

from mcp_conformance.targets import commands
from mcp_conformance.targets.secrets import HIDDEN
from mcp_conformance.targets.sensitive import is_distinctive
from mcp_conformance.targets.target import Command

_OPTION = re.compile(r"-[A-Za-z]?|--(?:[A-Za-z][\w.-]*)?")
_QUERY_VALUE = re.compile(r"(?<=[?&#])((?:[^=&#]*=)?+)[^&#]+")
_HEADER_FROM_ENVIRONMENT = re.compile(r"\s*(?:(?:Bearer|Basic|Token) +)?\$\{env:[^{}]*\}\s*", re.IGNORECASE)
_LETTERS_AND_DIGITS = re.compile(r"(?=.*\d)(?=.*[A-Za-z]).{6,}")


def outline_option(name: str, value: str, folder: Path) -> str:
    """The value of --mcp-server, --mcp-launch, --mcp-replica or --mcp-header."""
    if name == "header":
        header, _, content = value.partition(":")
        return value if _HEADER_FROM_ENVIRONMENT.fullmatch(content) else f"{header}: {HIDDEN}"
    if re.match(r"https?://", value, re.IGNORECASE):
        return outline_url(value)
    command = (commands.parse_or_use_shell if name == "client" else commands.parse)(value, folder)
    if not command.env and not any(_split_arguments(command)[1]):
        return value
    return " ".join([*(f"{variable}={HIDDEN}" for variable in command.env), outline_command(command)])


def outline_url(url: str) -> str:
    return _QUERY_VALUE.sub(rf"\1{HIDDEN}", url)


def outline_command(command: Command) -> str:
    """The program, its script or package, the names of options, and existing paths: `node s.js --config ***`."""
    shown, hidden = _split_arguments(command)
    words = [start + HIDDEN if value else shlex.quote(start) for start, value in zip(shown, hidden, strict=True)]
    return " ".join([shlex.quote(command.argv[0]), *words])


def possible_secrets(command: Command) -> set[str]:
    """Those of the hidden values, and of their pieces, that can be recognised where a server repeats them."""
    values = {*_split_arguments(command)[1], *filter(None, command.env.values())}
    pieces = {piece for value in values for piece in re.findall(r"[\w.~+/-]+", value)}
    return {*filter(is_distinctive, values), *filter(_LETTERS_AND_DIGITS.fullmatch, pieces)}


def _split_arguments(command: Command) -> tuple[list[str], list[str]]:
    """The harmless start of each argument, and the rest of each."""
    known = commands.identifying_words(command.argv) | {"{url}", "{command}"}

    def is_harmless(word: str) -> bool:
        # os.path.exists, unlike Path.exists, accepts any text.
        return bool(_OPTION.fullmatch(word)) or word in known or os.path.exists(command.cwd / word)  # noqa: PTH110

    shown = []
    for word in command.argv[1:]:
        name, equals, value = word.partition("=")
        if is_harmless(word) or (equals and _OPTION.fullmatch(name) and is_harmless(value)):
            shown.append(word)
        else:
            shown.append(name + equals if equals and _OPTION.fullmatch(name) else "")
    return shown, [word.removeprefix(start) for word, start in zip(command.argv[1:], shown, strict=True)]
