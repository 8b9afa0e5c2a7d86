"""The requests of the three scenarios. Each explores the skills that the server lists."""

import re
from collections import Counter
from collections.abc import Awaitable, Callable

from mcp_conformance.checks.check import CheckResult
from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import Json, Object, as_object, brief, dig, equal, objects
from mcp_conformance.reports.model import Outcome
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.listings import read_list
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.skills import entries
from mcp_conformance.servers.skills.entries import MANIFEST, name_in
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.listings import Listing

EXTENSION = "io.modelcontextprotocol/skills"
_PREFIX = "sep-2640-"
_ONLY_WARN = {
    *("skill-uri-scheme", "metadata-reserved-prefix", "authority-reg-name", "names-should-be-unique"),
    *("limit-resources-per-skill", "limit-total-size"),
    *("skillmd-mimetype", "skillmd-metadata-name", "skillmd-metadata-description", "meta-prefix"),
}
_UNKNOWN_SKILL = "skill://mcp-conformance-nonexistent-skill-9f3a2b/SKILL.md"
_DIRECTORY = "inode/directory"
_READ_DIRECTORY = "resources/directory/read"
_NAMESPACED = re.compile(r"[a-z0-9-]+(\.[a-z0-9-]+)+/", re.IGNORECASE)


class Exploration:
    """One scenario's requests, and the first miss of each official check."""

    def __init__(self, context: ServerContext, origin: str) -> None:
        self._pool, self._origin, self.capabilities = context.pool, origin, context.profile.capabilities
        if EXTENSION not in as_object(self.capabilities.get("extensions")):
            raise NotApplicableError(f"the server does not declare {EXTENSION}")
        self.settings: Json = self.capabilities["extensions"][EXTENSION]
        self.misses: dict[str, CheckResult] = {}
        self._latest = context.profile.opening

    def require(self, condition: object, check: str, text: str) -> bool:
        """The evidence of a miss is the latest request."""
        if not condition:
            name, outcome = _PREFIX + check, Outcome.WARNED if check in _ONLY_WARN else Outcome.FAILED
            evidence = [self._latest] if self._latest else []
            self.misses.setdefault(name, CheckResult(outcome, f"{name}: {text}", [*evidence], [name]))
        return bool(condition)

    async def send(self, method: str, uri: str) -> Call:
        return self._noted(await self._pool.send(Request(method, {"uri": uri}, origin=self._origin)))

    async def read_pages(self, method: str, params: Object | None = None) -> Listing:
        listing = await read_list(self._pool, Request(method, params, origin=self._origin))
        self._noted(listing.pages[-1])
        return listing

    async def read_text(self, uri: str) -> Object:
        """The first of a resource's contents that has text; empty if there is none."""
        contents = objects(dig((await self.send("resources/read", uri)).result, "contents"))
        return next((each for each in contents if isinstance(each.get("text"), str)), {})

    async def first_skill(self) -> str:
        uris = (dig(entry, "uri") for entry in _items(await self.read_pages("skills/list"), "skills"))
        return next(filter(name_in, uris), "")

    async def resources(self) -> list[Object]:
        return [each for each in (await self.read_pages("resources/list")).items if isinstance(each.get("uri"), str)]

    def _noted(self, call: Call) -> Call:
        if call.disregarded:
            raise NotTestableError(f"{call.label} was refused for now: {call.disregarded}", call)
        self._latest = call
        return call


async def enumeration(server: Exploration) -> None:
    server.require(isinstance(server.settings, dict), "capability-empty-object", "the settings are not an object")
    wrapping = sorted(as_object(server.settings).keys() & {"config", "specVersion", "stability", "id"})
    server.require(not wrapping, "capability-declaration-inline", f"the settings are wrapped in {', '.join(wrapping)}")
    declared = isinstance(server.capabilities.get("resources"), dict)
    server.require(declared, "capability-requires-resources", "the resources capability is not declared")

    listing = await server.read_pages("skills/list")
    if not _require_method(server, listing.pages[-1], "list"):
        return
    server.require(not listing.endless, "skills-list-pagination", listing.endless)
    pages = [{dig(entry, "uri") for entry in _named(dig(page.result, "skills"))} for page in listing.pages]
    for uri, count in Counter(uri for page in pages for uri in page).items():
        server.require(count == 1, "skills-list-entry-atomic", f"{brief(uri)} is on {count} pages")
    _require_cache_hints(server, listing.pages[0], "list")
    listed = _items(listing, "skills")
    for check, text in entries.flaws(listed):
        server.require(False, check, text)
    for entry in _named(listed)[:1]:
        await _get_skill(server, entry["uri"])
    for entry in [each for each in _named(listed) if each["uri"].endswith(MANIFEST)][:1]:
        await _compare_manifest(server, entry)


async def _get_skill(server: Exploration, uri: str) -> None:
    call = await server.send("skills/get", uri)
    if not _require_method(server, call, "get"):
        return
    skill = dig(call.result, "skill")
    is_entry = dig(skill, "uri") == uri and isinstance(dig(skill, "frontmatter"), dict) and entries.has_files(skill)
    server.require(is_entry, "skills-get-entry-shape", "skill lacks the requested uri, frontmatter or resources")
    server.require("nextCursor" not in as_object(call.result), "skills-get-no-cursor", "the result has a nextCursor")
    _require_cache_hints(server, call, "get")
    _require_refusal(server, await server.send("skills/get", _UNKNOWN_SKILL), "skills-get-unknown-uri-invalid-params")


async def _compare_manifest(server: Exploration, entry: Object) -> None:
    content = await server.read_text(entry["uri"])
    if not server.require(content, "skillmd-required", f"{brief(entry['uri'])} cannot be read as text"):
        return
    found, listed = entries.frontmatter_of(content["text"]), entry.get("frontmatter")
    text = "SKILL.md does not start with YAML frontmatter that has a name and a description"
    server.require(entries.is_described(found), "skillmd-frontmatter", text)
    if found is not None and isinstance(listed, dict):
        differing = [key for key in found | listed if not equal(found.get(key), listed.get(key))]
        server.require(not differing, "entry-frontmatter-identical", f"the entry differs in {brief(differing)}")


async def manifest(server: Exploration) -> None:
    resource = next((each for each in await server.resources() if name_in(each["uri"])), {})
    uri = resource.get("uri") or await server.first_skill()
    server.require(uri, "final-segment-equals-name", "neither resources/list nor skills/list names a SKILL.md")
    content = await server.read_text(uri) if uri else {}
    frontmatter = entries.frontmatter_of(content.get("text", "")) or {}
    text = f"the name in the frontmatter is not {brief(name_in(uri))}, as in the URI"
    server.require(frontmatter.get("name") == name_in(uri), "final-segment-equals-name", text)
    media_type = content.get("mimeType", resource.get("mimeType"))
    server.require(media_type == "text/markdown", "skillmd-mimetype", f"mimeType is {brief(media_type)}")
    for member in ("name", "description"):
        same = isinstance(frontmatter.get(member), str) and resource.get(member) == frontmatter[member]
        server.require(same, f"skillmd-metadata-{member}", f"resources/list lacks the {member} of the frontmatter")
    for key in as_object(content.get("_meta")) | as_object(resource.get("_meta")):
        server.require(_NAMESPACED.match(key), "meta-prefix", f"the _meta key {brief(key)} has no prefix")


async def directory(server: Exploration) -> None:
    if dig(server.settings, "directoryRead") is not True:
        raise NotApplicableError("the server does not declare directoryRead")
    folder, file = await _find_directory(server)
    if not server.require(folder, "directory-read-method-registered", "no list names a skill or a directory"):
        return
    listing = await server.read_pages(_READ_DIRECTORY, {"uri": folder})
    first, last, children = listing.pages[0], listing.pages[-1], _items(listing, "resources")
    if not server.require(first.result is not None, "directory-read-method-registered", _reply_to(first)):
        return
    server.require(listing.complete, "directory-read-pagination", listing.endless or _reply_to(last))
    is_list = isinstance(dig(first.result, "resources"), list) and _named(children) == children
    server.require(is_list, "directory-read-result-resources-shape", "resources is not an array of objects with a uri")
    has_folder = any(dig(child, "mimeType") == _DIRECTORY for child in children)
    server.require(has_folder, "directory-read-subdir-mimetype", f"no child has the mimeType {_DIRECTORY}")
    file = file or _first_uri(_named(children), is_folder=False)
    if server.require(file, "directory-read-invalid-params", "no file is listed that could be asked for"):
        _require_refusal(server, await server.send(_READ_DIRECTORY, file), "directory-read-invalid-params")


async def _find_directory(server: Exploration) -> tuple[str, str]:
    """The URIs of a directory and of a file. Either may be empty."""
    uri = await server.first_skill()
    resources = [] if uri else await server.resources()
    if uri := uri or next((each["uri"] for each in resources if name_in(each["uri"])), ""):
        return uri.removesuffix(MANIFEST), uri
    return _first_uri(resources, is_folder=True), _first_uri(resources, is_folder=False)


def _require_method(server: Exploration, call: Call, name: str) -> bool:
    server.require(call.result is not None, "capability-commits-to-methods", _reply_to(call))
    return server.require(call.result is not None, f"skills-{name}-implemented", _reply_to(call))


def _require_cache_hints(server: Exploration, call: Call, name: str) -> None:
    has_both = {"ttlMs", "cacheScope"} <= as_object(call.result).keys()
    server.require(has_both, f"skills-{name}-cache-attributes", f"skills/{name} lacks ttlMs or cacheScope")


def _require_refusal(server: Exploration, call: Call, check: str) -> None:
    server.require(dig(call.error, "code") == -32602, check, f"expected error -32602; {_reply_to(call)}")


def _reply_to(call: Call) -> str:
    return f"{call.label} got {call.outcome}"


def _items(listing: Listing, key: str) -> list[Json]:
    return [item for page in listing.pages if isinstance(items := dig(page.result, key), list) for item in items]


def _named(items: Json) -> list[Object]:
    return [item for item in objects(items) if isinstance(item.get("uri"), str)]


def _first_uri(resources: list[Object], *, is_folder: bool) -> str:
    return next((each["uri"] for each in resources if (each.get("mimeType") == _DIRECTORY) == is_folder), "")


SCENARIOS: dict[str, tuple[str, Callable[[Exploration], Awaitable[None]]]] = {
    "sep-2640-skills-directory": ("A skill's directory can be read", directory),
    "sep-2640-skills-enumeration": ("Skills are listed and fetched as whole, valid entries", enumeration),
    "sep-2640-skills-manifest": ("The resource of a SKILL.md agrees with its frontmatter", manifest),
}
