"""What is listed and read as a resource."""

import re
from bisect import bisect
from collections import defaultdict
from urllib.parse import unquote

from mcp_conformance.jsondata import Json, Object, brief, dig, objects
from mcp_conformance.rules.rule import Findings, Violation, rule
from mcp_conformance.rules.server.listings import listed_twice, readings_with_items
from mcp_conformance.rules.traffic import Listed, Traffic, cached
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.listings import Listing

_LISTS = ("resources/list", "resources/templates/list")
NONE_LISTED = "the server lists no resource"
NONE_READ = "no resource was read"
_MEDIA_TYPE = re.compile(r"[\w!#$&^.+-]+/[\w!#$&^.+-]+([ \t]*;.*)?", re.ASCII)
_BINARY_TYPE = re.compile(r"(image/(png|jpe?g|gif|webp)|audio/(wav|mpeg|ogg)|video/mp4|application/(pdf|g?zip))\b")
# Bytes that were decoded as text, or their base64. A description of the file is neither.
_BYTES = re.compile("[\0\ufffd]|^[A-Za-z0-9+/]{32,}={0,2}$")


def is_media_type(text: str) -> bool:
    return bool(_MEDIA_TYPE.fullmatch(text))


@cached
def reads(traffic: Traffic) -> list[Call]:
    return [read for read in traffic.results("resources/read") if read.valid and _contents(read)]


@rule(
    "resources/unique-uris",
    checks="resources.uri-unique",
    over=lambda traffic: readings_with_items(traffic, *_LISTS),
    absent=NONE_LISTED,
    implied_by="pagination/no-duplicates",
)
def unique_uris(listing: Listing, traffic: Traffic) -> Findings:
    """No URI or URI template is listed twice."""
    return listed_twice(listing)


@rule(
    "resources/read-uri", over=reads, absent=NONE_READ, implied_by=("resources/not-found", "resources/not-found-legacy")
)
def read_uri(read: Call, traffic: Traffic) -> Findings:
    """What is read has the URI that was asked for."""
    # A folder may be read as the files in it, and a server may normalize a URI.
    uri, *others = [item.get("uri") for item in _contents(read)]
    if isinstance(uri, str) and not others:
        asked, given = _normalized(read.params["uri"]), _normalized(uri)
        if asked not in given and given not in asked:
            yield f"its only item has the URI {brief(uri)}"


@rule("resources/one-body", over=reads, absent=NONE_READ, single_message=True)
def one_body(read: Call, traffic: Traffic) -> Findings:
    """What is read has text or a blob, not both."""
    if any(isinstance(item.get("text"), str) and isinstance(item.get("blob"), str) for item in _contents(read)):
        yield "an item has both text and blob"


@rule("resources/binary-as-blob", checks="resources.blob", over=reads, absent=NONE_READ)
def binary_as_blob(read: Call, traffic: Traffic) -> Findings:
    """Binary contents are sent as a blob, not as text."""
    for item in _contents(read):
        text, media_type = item.get("text"), str(item.get("mimeType"))
        if "blob" not in item and _BINARY_TYPE.match(media_type) and isinstance(text, str) and _BYTES.search(text):
            yield f"an item of type {brief(media_type)} has its bytes in text, where clients do not decode them"


def listed_or_read(traffic: Traffic) -> list[Listed | Call]:
    return [*traffic.listed(*_LISTS), *reads(traffic)]


@rule("resources/mime-type", over=listed_or_read, absent=NONE_LISTED, single_message=True)
def mime_type(thing: Listed | Call, traffic: Traffic) -> Findings:
    """The mimeType of a resource is a media type."""
    for item in [thing.item] if isinstance(thing, Listed) else _contents(thing):
        # A template may stand for a range of types, such as image/*.
        if isinstance(given := item.get("mimeType"), str) and not is_media_type(given.replace("*", "any")):
            yield f"{brief(given)} is not a type and subtype"


def sized(traffic: Traffic) -> list[tuple[Listed, list[Object]]]:
    """Each resource that states its size, with the contents of its first read after it was listed so, or its last."""
    reads_by_uri = defaultdict(list)
    for read in sorted(reads(traffic), key=lambda read: read.order):
        reads_by_uri[read.params["uri"]].append(read)
    found = []
    for listed in traffic.listed("resources/list"):
        if type(listed.item.get("size")) in (int, float):
            own = reads_by_uri[str(listed.item.get("uri"))]
            index = min(bisect(own, listed.page.order, key=lambda read: read.order), len(own) - 1)
            found.append((listed, _contents(own[index]) if own else []))
    return found


@rule("resources/size", over=sized, absent="no resource states its size")
def size(resource: tuple[Listed, list[Object]], traffic: Traffic) -> Findings:
    """The size of a resource counts its bytes."""
    # A resource may change after it is listed, so only a size that is exactly some other measure is a finding.
    listed, contents = resource
    stated = listed.item["size"]
    if stated < 0 or stated % 1:
        yield Violation(f"its size is {stated}", listed)
    if len(contents) == 1:
        text, blob = contents[0].get("text"), contents[0].get("blob")
        if isinstance(text, str) and stated == len(text) != len(text.encode(errors="replace")):
            yield Violation(f"its size, {stated}, counts characters and not bytes", listed)
        if isinstance(blob, str) and stated == len(blob) > 0:
            yield Violation(f"its size, {stated}, is the length of its base64 form", listed)


def _contents(read: Call) -> list[Object]:
    return objects(dig(read.result, "contents"))


def _normalized(uri: Json) -> str:
    """A URI without its scheme, and without what normalizing may change."""
    return unquote(str(uri)).casefold().split(":", 1)[-1].strip("/")
