"""The official scenarios of the skills extension, on a reference server that is given one skill."""

import hashlib

import pytest

from mcp_conformance.reference.protocol import STATELESS, RpcError
from mcp_conformance.reference.server import Method
from mcp_conformance.servers import official
from mcp_conformance.servers.skills.entries import flaws, frontmatter_of
from mcp_conformance.servers.skills.scenarios import EXTENSION
from tests.judging import judge, target_for
from tests.planted.harness import Plant, error, result, serve

CHECKS = {check.official_name.rpartition("-")[2]: check for check in official.unscored() if "skills" in check.id}
FOLDER = "skill://release-notes"
URI = f"{FOLDER}/SKILL.md"
FRONTMATTER = {"name": "release-notes", "description": "Drafts release notes"}
TEXT = "---\nname: release-notes\ndescription: Drafts release notes\n---\nList what changed.\n"
FILE = {"uri": URI, "digest": f"sha256:{hashlib.sha256(TEXT.encode()).hexdigest()}", "size": len(TEXT)}
ENTRY = {"uri": URI, "frontmatter": FRONTMATTER, "resources": [FILE]}


def add_skill(server):
    def only(uri, found):
        def run(call):
            if call.params["uri"] != uri:
                raise RpcError(-32602, "Not found")
            return found

        return Method(run, cacheable=True)

    children = [{"uri": URI, "name": "SKILL.md"}, {"uri": f"{FOLDER}/a", "name": "a", "mimeType": "inode/directory"}]
    server.capabilities.setdefault("extensions", {})[EXTENSION] = {"directoryRead": True}
    server.methods["skills/list"] = Method(lambda call: {"skills": [ENTRY]}, cacheable=True)
    server.methods["skills/get"] = only(URI, {"skill": ENTRY})
    server.methods["resources/directory/read"] = only(FOLDER, {"resources": children})
    contents = {"contents": [{"uri": URI, "mimeType": "text/markdown", "text": TEXT}]}
    server.add_resource(URI, contents, **FRONTMATTER, mimeType="text/markdown")


def with_skill(*changes):
    def install(server):
        for change in (add_skill, *changes):
            change(server)

    return Plant(install, "", "", (), "http", STATELESS, (STATELESS,))


def results_of(plant, checks):
    with serve(plant, "http") as url:
        return judge(target_for(url), list(checks), traffic_sources=[], revisions=(STATELESS,))


def changing(method, **members):
    return lambda server: server.on_result(method)(lambda found: found.update(members))


def answering(method, reply):
    return lambda server: server.on_request(method)(lambda: reply)


def declaring(settings):
    return lambda server: server.capabilities["extensions"].update({EXTENSION: settings})


def serving(text=TEXT, **members):
    return changing("resources/read", contents=[{"uri": URI, "mimeType": "text/markdown", "text": text} | members])


def listing_as(**members):
    return lambda server: server.on_listed(URI)(lambda entry: entry.update(members))


def never_refusing(method, found):
    return lambda server: server.methods.update({method: Method(lambda call: found, cacheable=True)})


READ = "resources/directory/read"
FAULTS = {
    "enumeration:capability-empty-object": declaring(True),
    "enumeration:capability-declaration-inline": declaring({"config": {}}),
    "enumeration:capability-requires-resources": lambda server: server.capabilities.pop("resources"),
    "enumeration:skills-list-implemented": answering("skills/list", error(-32601)),
    "enumeration:skills-list-pagination": changing("skills/list", skills=[], nextCursor="again"),
    "enumeration:skills-list-entry-atomic": changing("skills/list", nextCursor="again"),
    "enumeration:skills-list-cache-attributes": lambda server: server.methods.update(
        {"skills/list": Method(lambda call: {"skills": []})}
    ),
    "enumeration:entry-uri-required": changing("skills/list", skills=[None, {"uri": ["a"]}]),
    "enumeration:capability-commits-to-methods": answering("skills/get", error(-32601)),
    "enumeration:skills-get-entry-shape": changing("skills/get", skill=[ENTRY]),
    "enumeration:skills-get-no-cursor": changing("skills/get", nextCursor="a"),
    "enumeration:skills-get-unknown-uri-invalid-params": never_refusing("skills/get", {"skill": ENTRY}),
    "enumeration:skillmd-required": answering("resources/read", error(-32602)),
    "enumeration:skillmd-frontmatter": serving("List what changed."),
    "enumeration:entry-frontmatter-identical": serving(TEXT.replace("Drafts", "Writes")),
    "manifest:final-segment-equals-name": serving(TEXT.replace("release-notes", "notes")),
    "directory:directory-read-method-registered": answering(READ, error(-32601)),
    "directory:directory-read-result-resources-shape": changing(READ, resources=[{"mimeType": "inode/directory"}]),
    "directory:directory-read-subdir-mimetype": changing(READ, resources=[{"uri": URI}]),
    "directory:directory-read-pagination": lambda server: server.on_reply(READ)(
        lambda reply, request: error(-32602) if "cursor" in request.params else result({"nextCursor": "a"})
    ),
    "directory:directory-read-invalid-params": never_refusing(READ, {"resources": []}),
}
WARNINGS = {
    "manifest:skillmd-mimetype": serving(mimeType="text/plain"),
    "manifest:skillmd-metadata-name": listing_as(name="SKILL.md"),
    "manifest:skillmd-metadata-description": listing_as(description="A skill"),
    "manifest:meta-prefix": serving(_meta={"version": 1}),
}


def test_a_right_server_passes_and_one_without_the_extension_is_skipped():
    assert [each.outcome for each in results_of(with_skill(), CHECKS.values())] == ["passed"] * 3
    assert [each.outcome for each in results_of(None, CHECKS.values())] == ["skipped"] * 3


@pytest.mark.parametrize("entry", FAULTS | WARNINGS)
def test_a_fault_misses_the_official_check(entry):
    scenario, _, check = entry.partition(":")
    [found] = results_of(with_skill((FAULTS | WARNINGS)[entry]), [CHECKS[scenario]])
    assert found.outcome == ("failed" if entry in FAULTS else "warned"), found.message
    assert f"sep-2640-{check}" in found.offenders


def at(uri):
    return {"uri": uri, "frontmatter": FRONTMATTER | {"name": uri.split("/")[-2]}, "resources": "dynamic"}


def with_file(**members):
    return {"resources": [FILE, FILE | {"uri": f"{FOLDER}/other"} | members]}


@pytest.mark.parametrize(
    ("check", "change"),
    [
        ("entry-frontmatter-required", {"frontmatter": FRONTMATTER | {"description": ""}}),
        ("metadata-reserved-prefix", {"frontmatter": FRONTMATTER | {"metadata": {"io.modelcontextprotocol/a": 1}}}),
        ("entry-uri-matches-frontmatter-name", {"frontmatter": FRONTMATTER | {"name": "notes"}}),
        ("entry-resources-required", {"resources": None}),
        ("name-naming-rules", at("skill://a--b/SKILL.md")),
        ("skill-uri-scheme", at("file:///notes/SKILL.md")),
        ("authority-reg-name", at("skill://our team/notes/SKILL.md")),
        ("resources-complete", {"resources": []}),
        ("resources-complete", with_file(uri=URI)),
        ("resources-uri-within-skill", with_file(uri=f"{FOLDER}-2/a")),
        ("resources-digest-format", with_file(digest=FILE["digest"].upper())),
        ("resources-size-required", with_file(size=True)),
        ("limit-total-size", with_file(size=10**400)),
        ("limit-resources-per-skill", {"resources": [FILE, *(FILE | {"uri": f"{FOLDER}/{n}"} for n in range(512))]}),
    ],
)
def test_a_flawed_entry_misses_one_check(check, change):
    assert [name for name, _ in flaws([ENTRY | change])] == [check]


def test_two_skills_with_one_name_are_noticed():
    assert [name for name, _ in flaws([ENTRY, at("skill://team/release-notes/SKILL.md")])] == ["names-should-be-unique"]


def test_frontmatter_is_read_as_editors_save_it():
    assert frontmatter_of("\ufeff" + TEXT.replace("\n", "\r\n")) == FRONTMATTER
    assert frontmatter_of("---\n[\n---\n") is None
