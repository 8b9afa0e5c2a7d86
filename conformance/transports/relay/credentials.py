"""Finds credentials in traffic by their names and forms, and replaces them so that JSON stays JSON."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

from mcp_conformance.targets.sensitive import SHORT, is_secret

_STRING = r'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"'
# A JSON string or member; JSON's punctuation, numbers and keywords; or other text, with the values that it quotes.
_PIECE = re.compile(
    rf"(?P<string>{_STRING})(?:(?P<colon>\s*+:\s*+)(?P<value>{_STRING})?)?"
    r"|(?:[\s{}\[\],:]|(?:-?\d[\d.eE+-]*+|true|false|null)(?=\s*+[,}\]]))++"
    r'|(?P<text>"[^\n]*+|(?:[^"\n=:]++|[=:] ?"[^"\n]*+"(?!:)|[=:])++)'
)
_NAME_AND_VALUE = re.compile(r'"(?:name|key)"\s*+:\s*+"([\w.-]++)"\s*+,\s*+"value"\s*+:\s*+"([^"\\]++)"')
_LABELLED = re.compile(
    r"""(?<![\w.-])(?P<name>[\w.-]{1,64}+)(?P<sign>=|'?:(?!//))[ ]?(?P<quote>["'])?(?:(?:Bearer|Basic|DPoP)[ ])?"""
)
_WORD_VALUE = re.compile(r"""[^\s"'&;,<>\\(){}\[\]=][^\s"'&;,<>\\(){}\[\]]*+""")
_QUOTED_VALUE = re.compile(r"""[^"'\n]++""")
# Each has one group, which is the secret.
_RECOGNISABLE = re.compile(
    r"Bearer (?=[\w.~+/-]*\d)([\w.~+/-]{8,}+=*)"
    r"""|://[^\s:/@"]*+:([^\s/@"{}]++)@"""
    r"|(?<![\w+/-])(eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+|(?:gh[pousr]_|github_pat_|glpat-|sk-|sk_live_|xox[a-z]-)[\w-]{20,}+)"
)
_KEY_LIKE = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w.~+/=-]{8,}")
_OAUTH_NAMES = {"code", "code_verifier", "device_code", "assertion", "client_assertion"}
_NOT_SECRET = re.compile(r"(?i)progressToken|.*(endpoint|supported|servers)")
_PASSWORD = re.compile(r"(?i)pass|pwd|secret")
_SHORT_TEXT = 200


def is_key_like(value: str) -> bool:
    return bool(_KEY_LIKE.fullmatch(value))


def outside_json_syntax(text: str, change: Callable[[str], str]) -> str:
    """Changes the insides of JSON strings, and text that is not JSON."""

    def changed(piece: re.Match[str]) -> str:
        if not piece["string"]:
            return change(piece[0]) if piece["text"] else piece[0]
        first, second = (each and f'"{change(each[1:-1])}"' for each in (piece["string"], piece["value"] or ""))
        return first + (piece["colon"] or "") + second

    return _PIECE.sub(changed, text)


class CredentialFinder:
    """`learn` gets the secrets that are distinctive enough to be masked wherever else they appear."""

    def __init__(self, alias: Callable[[str], str], learn: Callable[[str], None]) -> None:
        self._alias, self._learn = alias, learn
        self._in_short_string = lru_cache(10_000)(self._in_string)

    def replace(self, text: str) -> str:
        for name, value in _NAME_AND_VALUE.findall(text):
            if _is_secret_name(name):
                self._hidden(name, value)
        return _PIECE.sub(self._in_piece, text)

    def _in_piece(self, piece: re.Match[str]) -> str:
        first, colon, value, text = piece.groups("")
        if not first:
            return self._in_text(text) if text else piece[0]
        name = first[1:-1] if colon else ""
        if colon and not value:
            if _is_secret_name(name):
                self._learn_inside(piece.string, piece.end())
            return piece[0]
        literal = value or first
        masked = (self._in_short_string if len(literal) < _SHORT_TEXT else self._in_string)(name, literal)
        return first + colon + masked if colon else masked

    def _in_string(self, name: str, literal: str) -> str:
        plain = literal[1:-1]
        with suppress(ValueError):
            plain = json.loads(literal, strict=False) if "\\" in literal else plain
        masked = self._hidden(name, plain) if plain and _is_secret_name(name) else self.replace(plain)
        return literal if masked == plain else json.dumps(masked)

    def _learn_inside(self, text: str, start: int) -> None:
        """An object under a secret-looking name may also be the schema of a parameter, so only keys in it count."""
        with suppress(ValueError, RecursionError):
            if text.startswith(("{", "["), start):
                _, end = json.JSONDecoder().raw_decode(text, start)
                for piece in _PIECE.finditer(text, start, end):
                    if is_key_like(value := (piece["value" if piece["colon"] else "string"] or "")[1:-1]):
                        self._learn(value)

    def _in_text(self, text: str) -> str:
        if "=" in text or ":" in text:
            text = self._after_labels(text)
        return _RECOGNISABLE.sub(self._in_recognised, text)

    def _after_labels(self, text: str) -> str:
        pieces, done = [], 0
        for label in _LABELLED.finditer(text):
            name, is_assignment = label["name"], label["sign"] == "="
            if label.start() < done or not (_is_secret_name(name) or (is_assignment and name in _OAUTH_NAMES)):
                continue
            value = (_QUOTED_VALUE if label["quote"] else _WORD_VALUE).match(text, label.end())
            if value and _is_meant_as_secret(label, value[0]):
                pieces += [text[done : value.start()], self._hidden(name, value[0])]
                done = value.end()
        return "".join(pieces) + text[done:]

    def _in_recognised(self, found: re.Match[str]) -> str:
        start, end = found.span(group := found.lastindex or 0)
        return found.string[found.start() : start] + self._hidden("", found[group]) + found.string[end : found.end()]

    def _hidden(self, name: str, value: str) -> str:
        alias = self._alias(value)
        if alias != value and (is_key_like(value) or (_PASSWORD.search(name) and not value.isalpha())):
            self._learn(value)
        return alias


def _is_meant_as_secret(label: re.Match[str], value: str) -> bool:
    """In prose, any word can follow `token:`."""
    if label["name"] in _OAUTH_NAMES:
        return len(value) >= SHORT
    return bool(label["sign"] == "=" or label["quote"] or _PASSWORD.search(label["name"]) or not value.isalpha())


@lru_cache(10_000)
def _is_secret_name(name: str) -> bool:
    return len(name) <= _SHORT_TEXT and is_secret(name, "any long value") and not _NOT_SECRET.fullmatch(name)
