"""The command lines that a run shows: in full for the terminal, and in outline for the reports that get published."""

import shlex
from collections.abc import Callable, Iterator

import pytest

from mcp_conformance.plugin import options
from mcp_conformance.settings import CALL_MODES, Settings
from mcp_conformance.targets import publishing
from mcp_conformance.targets.secrets import Mask
from mcp_conformance.targets.sensitive import in_arguments
from mcp_conformance.targets.target import Target

# The options that can change a verdict, and so belong in the command that reproduces it.
_REPEATED = (
    *("scenarios", "tier", "host"),
    *("start-timeout", "reply-timeout", "examples", "seed", "soak"),
)
_REPEATED_SWITCHES = ("strict", "follow-links", "show-bodies", "client-oauth")
_NEW_BASELINE = "mcp-baseline.yaml"
_OUTLINED = ("server", "client", "launch", "replica", "header")


class CommandLines:
    def __init__(
        self,
        config: pytest.Config,
        targets: list[Target],
        settings: Settings,
        clean: Callable[[str], str],
        public: list[str],
    ) -> None:
        """`public` is text that reports show in any case. An argument that occurs in it is no secret."""
        self._config, self._settings, self._clean = config, settings, clean
        self._program = config.stash.get(options.PROGRAM, "pytest")
        self._selectors: dict[str, list[str]] = {}
        self._outlines: dict[str, str] = {}  # by the full text that each replaces
        for target in targets:
            pairs = list(self._selector(target))
            self._selectors[target.name] = [full for full, _ in pairs]
            self._outlines.update([*pairs, *self._addresses(target)])
        self._outlines = dict(sorted(self._outlines.items(), key=lambda pair: -len(pair[0])))
        known = "\n".join([*public, *self._selectors, *self._outlines.values(), *self._repeated(None)])
        possible = [publishing.possible_secrets(target.command) for target in targets if target.command]
        secrets = {value for values in possible for value in values if value not in known}
        self._mask_arguments = Mask(secrets=secrets) if secrets else str

    def publishable(self, text: str) -> str:
        for full, outline in self._outlines.items():  # the longest first
            text = text.replace(full, outline)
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

    def reproduction(self, target: Target, revision: str, items: list[str], tools: set[str] | None) -> str:
        """The command that runs only the named items. `tools` are those that the target lists, if that is known."""
        return self._command(target, [self._option("revision", revision)] if revision else [], items, tools)

    def baselining(self, target: Target, checks: list[str], tools: set[str]) -> str:
        """The command that adds the findings of only these checks to the baseline."""
        config = self._config
        words = [self._option("revision", value) for value in options.listed(options.given(config, "revision"))]
        if options.given(config, "baseline") or not options.value(config, "baseline"):
            words.append(self._option("baseline", options.given(config, "baseline") or _NEW_BASELINE))
        words.append(options.flag(config, "update-baseline"))
        return self._command(target, words, [f"{check}[" for check in checks], tools)

    def _command(self, target: Target, words: list[str], items: list[str], tools: set[str] | None) -> str:
        selection = ["-k", shlex.quote(self._clean(" or ".join(items)))]
        return " ".join([self._program, *self._selectors[target.name], *words, *self._repeated(tools), *selection])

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

    def _tool_options(self, tools: set[str] | None) -> Iterator[str]:
        """Without the names of other servers' tools, which would stop a run of this server alone."""
        settings, lower = self._settings, {name.casefold() for name in tools or ()}
        calls = [word for word in settings.calls if tools is None or word in tools or word in CALL_MODES]
        if options.given(self._config, "call") or len(calls) < len(settings.calls):
            yield self._option("call", ",".join(calls) or "none")
        never = [name for name in settings.never_call if tools is None or name.casefold() in lower]
        if options.given(self._config, "never-call") and never:
            yield self._option("never-call", ",".join(never))

    def _repeated(self, tools: set[str] | None) -> list[str]:
        config = self._config
        words = list(self._tool_options(tools))
        words += [
            self._option(name, value) for name in _REPEATED for value in options.listed(options.given(config, name))
        ]
        return words + [options.flag(config, name) for name in _REPEATED_SWITCHES if options.value(config, name)]

    def _option(self, name: str, value: str) -> str:
        return f"{options.flag(self._config, name)}={shlex.quote(self._clean(value))}"

    def _outline(self, name: str, value: str) -> str:
        return publishing.outline_option(name, value, self._config.invocation_params.dir)
