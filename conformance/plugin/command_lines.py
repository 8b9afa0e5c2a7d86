"""The command lines that a run shows: in full for the terminal, and in outline for the reports that get published."""

import shlex
from collections.abc import Callable, Iterator

import pytest

from mcp_conformance.plugin import options
from mcp_conformance.targets import publishing
from mcp_conformance.targets.secrets import Mask
from mcp_conformance.targets.sensitive import in_arguments
from mcp_conformance.targets.target import Target

# The options that can change a verdict, and so belong in the command that reproduces it.
_REPEATED = (
    *("call", "never-call", "scenarios", "tier", "host"),
    *("start-timeout", "reply-timeout", "examples", "seed", "soak"),
)
_REPEATED_SWITCHES = ("strict", "follow-links")
_OUTLINED = ("server", "launch", "replica", "header")


class CommandLines:
    def __init__(
        self, config: pytest.Config, targets: list[Target], clean: Callable[[str], str], public: list[str]
    ) -> None:
        """`public` is text that reports show in any case. An argument that occurs in it is no secret."""
        self._config, self._clean = config, clean
        self._program = config.stash.get(options.PROGRAM, "pytest")
        self._selectors: dict[str, list[str]] = {}
        self._outlines: dict[str, str] = {}  # by the full text that each replaces
        for target in targets:
            pairs = list(self._selector(target))
            self._selectors[target.name] = [full for full, _ in pairs]
            self._outlines.update([*pairs, *self._addresses(target)])
        known = "\n".join([*public, *self._selectors, *self._outlines.values(), *self._repeated()])
        possible = [publishing.possible_secrets(target.command) for target in targets if target.command]
        secrets = {value for values in possible for value in values if value not in known}
        self._mask_arguments = Mask(secrets=secrets) if secrets else str

    def publishable(self, text: str) -> str:
        for full in sorted(self._outlines, key=len, reverse=True):
            text = text.replace(full, self._outlines[full])
        return self._mask_arguments(text)

    def invocation(self) -> str:
        """How pytest was called, in outline."""
        config, words = self._config, self._config.invocation_params.args
        typed = [(name, value.strip()) for name in _OUTLINED for value in options.listed(options.value(config, name))]
        outlined = {
            word: word.rstrip().removesuffix(value) + self._outline(name, value)
            for name, value in typed
            for word in words
            if value and (word.strip() == value or word.rstrip().endswith(f"={value}"))
        }
        mask = Mask(secrets=in_arguments([word for word in words if word not in outlined]))  # other plugins' options
        return f"{self._program} {shlex.join(self._clean(outlined.get(word) or mask(word)) for word in words)}"

    def reproduction(self, target: Target, revision: str, names: list[str]) -> str:
        words = [self._option("revision", revision)] if revision else []
        words += self._repeated()
        words += ["-k", shlex.quote(self._clean(" or ".join(names)))] if names else []
        return " ".join([self._program, *self._selectors[target.name], *words])

    def _selector(self, target: Target) -> Iterator[tuple[str, str]]:
        """Each option that names the target, in full and in outline."""
        for word in target.selector:
            name, _, value = word.removeprefix("--mcp-").partition("=")
            if name == "config":  # as typed, so that it works in any clone
                value = options.given(self._config, name)
            outline = self._outline(name, value) if name in _OUTLINED else value
            yield self._option(name, value), self._option(name, outline)

    def _addresses(self, target: Target) -> Iterator[tuple[str, str]]:
        """The target's URL and command, in full and in outline."""
        if target.url:
            yield self._clean(target.url), self._clean(publishing.outline_url(target.url))
        if target.command:
            yield self._clean(shlex.join(target.command.argv)), self._clean(publishing.outline_command(target.command))

    def _repeated(self) -> list[str]:
        config = self._config
        words = [
            self._option(name, value) for name in _REPEATED for value in options.listed(options.given(config, name))
        ]
        return words + [options.flag(config, name) for name in _REPEATED_SWITCHES if options.value(config, name)]

    def _option(self, name: str, value: str) -> str:
        return f"{options.flag(self._config, name)}={shlex.quote(self._clean(value))}"

    def _outline(self, name: str, value: str) -> str:
        return publishing.outline_option(name, value, self._config.invocation_params.dir)
