"""What is wrong with the entries of skills/list. Each flaw is an official check id, without its prefix, and a text."""

import re
from collections import Counter
from collections.abc import Iterator

from mcp_conformance import yamlfile
from mcp_conformance.errors import InputError
from mcp_conformance.jsondata import Json, Object, as_object, brief, dig, objects

Flaws = Iterator[tuple[str, str]]
MANIFEST = "/SKILL.md"
_MAX_FILES = 512
_MAX_BYTES = 16 * 2**20
_NAME = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")
_MAX_NAME_LENGTH = 64
_HOST = re.compile(r"([\w.~!$&'()*+,;=-]|%[0-9A-Fa-f]{2})*", re.ASCII)
_DIGEST = re.compile(r"sha256:[0-9a-f]{64}")
_FRONTMATTER = re.compile(r"\ufeff?---\r?\n(.*?)\r?\n---[ \t]*(\r?\n|\Z)", re.DOTALL)


def name_in(uri: Json) -> str:
    """The folder that holds SKILL.md; empty for any other URI."""
    segments = _segments(uri)
    return segments[-2] if len(segments) > 1 and f"/{segments[-1]}" == MANIFEST else ""


def frontmatter_of(text: str) -> Object | None:
    found = _FRONTMATTER.match(text)
    try:
        parsed = yamlfile.parse(found[1], "SKILL.md") if found else None
    except InputError:
        return None
    return parsed if isinstance(parsed, dict) else None


def is_described(frontmatter: Json) -> bool:
    return all(_is_text(dig(frontmatter, member)) for member in ("name", "description"))


def has_files(entry: Json) -> bool:
    return dig(entry, "resources") == "dynamic" or isinstance(dig(entry, "resources"), list)


def flaws(entries: list[Json]) -> Flaws:
    for position, entry in enumerate(entries):
        label = brief(uri) if _is_text(uri := dig(entry, "uri")) else f"skills[{position}]"
        yield from ((name, f"{label}: {text}") for name, text in _entry_flaws(as_object(entry)))
    for name, count in Counter(filter(None, (name_in(dig(entry, "uri")) for entry in entries))).items():
        if count > 1:
            yield "names-should-be-unique", f"{count} skills are called {brief(name)}"


def _entry_flaws(entry: Object) -> Flaws:
    if not is_described(entry.get("frontmatter")):
        yield "entry-frontmatter-required", "frontmatter lacks a name or a description"
    if any(key.startswith("io.modelcontextprotocol/") for key in as_object(dig(entry, "frontmatter", "metadata"))):
        yield "metadata-reserved-prefix", "frontmatter.metadata has a key under io.modelcontextprotocol/"
    if not has_files(entry):
        yield "entry-resources-required", 'resources is neither an array nor "dynamic"'
    if not _is_text(uri := entry.get("uri", "")):
        yield "entry-uri-required", "uri is missing or empty"
        return
    yield from _uri_flaws(uri, dig(entry, "frontmatter", "name"))
    if isinstance(entry.get("resources"), list):
        yield from _file_flaws(uri, entry["resources"])


def _uri_flaws(uri: str, declared_name: Json) -> Flaws:
    name = name_in(uri)
    if isinstance(declared_name, str) and (not name or name != declared_name):
        yield "entry-uri-matches-frontmatter-name", f"uri does not end in the skill's name and {MANIFEST}"
    if name and not (_NAME.fullmatch(name) and len(name) <= _MAX_NAME_LENGTH):
        yield "name-naming-rules", f"a name has at most {_MAX_NAME_LENGTH} of a-z, 0-9 and single inner hyphens"
    if not uri.startswith("skill://"):
        yield "skill-uri-scheme", "the scheme is not skill://"
    if not all(map(_HOST.fullmatch, _segments(uri)[:1])):
        yield "authority-reg-name", "the first segment is not valid as a host name"


def _file_flaws(uri: str, files: list[Json]) -> Flaws:
    uris = [dig(file, "uri") for file in files]
    named = [each for each in uris if isinstance(each, str)]
    if uri not in named or len(set(named)) < len(named):
        yield "resources-complete", "resources lacks the skill's own uri, or lists a file twice"
    folder = uri.removesuffix(MANIFEST) + "/"
    if uri.endswith(MANIFEST) and not all(isinstance(each, str) and each.startswith(folder) for each in uris):
        yield "resources-uri-within-skill", "a file has no uri, or lies outside the skill's folder"
    if not all(_DIGEST.fullmatch(str(dig(file, "digest"))) for file in files):
        yield "resources-digest-format", "a digest is not sha256: and 64 lower-case hexadecimal digits"
    sizes = [file["size"] for file in objects(files) if type(file.get("size")) in (int, float)]
    if len(sizes) < len(files) or any(size < 0 or size % 1 for size in sizes):
        yield "resources-size-required", "a size is missing, or is not a whole number of bytes"
    if len(files) > _MAX_FILES:
        yield "limit-resources-per-skill", f"it has more than {_MAX_FILES} files"
    if sum(min(abs(size), _MAX_BYTES + 1) for size in sizes) > _MAX_BYTES:
        yield "limit-total-size", f"its files have more than {_MAX_BYTES:,} bytes"


def _segments(uri: Json) -> list[str]:
    return list(filter(None, uri.partition("://")[2].split("/"))) if isinstance(uri, str) else []


def _is_text(value: Json) -> bool:
    return isinstance(value, str) and bool(value)
