import json
from dataclasses import fields

import pytest

from mcp_conformance.errors import InputError
from mcp_conformance.wire import storage
from mcp_conformance.wire.records import End, Ended, Opened, Received, Responded, Sent

RECORDS = [
    Opened(connection=1, transport="http", target="café"),
    Sent(connection=1, call=2, body=b"\xff\xed\xa0\x80 \xe2\x80\xa8\r\n", verb="POST", headers={"A": "\xe9"}),
    Responded(connection=1, call=2, status=200, headers={}),
    Received(connection=1, call=2, parts=("é😀".encode(),), last=True),
    Ended(connection=1, call=2, end=End.TIMEOUT),
]
CLEAN = (storage.HEADER + "".join(map(storage.to_line, RECORDS))).encode()


def load(tmp_path, content):
    (tmp_path / "saved.jsonl").write_bytes(content)
    return list(storage.load(tmp_path / "saved.jsonl"))


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        b"\xef\xbb\xbf" + CLEAN,
        CLEAN.replace(b"\n", b"\r\n"),
        CLEAN.replace(b"\n", b"\n \n"),
        CLEAN.rstrip(),
        CLEAN + b'{"kind":"sent","connec',
        storage.HEADER.encode() + b'{"kind":"s\n' + CLEAN,
        CLEAN.replace(b'"kind"', b'"new":1,"kind"'),
    ],
    ids=["clean", "mark", "CRLF", "blank lines", "no last newline", "cut off", "cut off and added to", "new member"],
)
def test_a_file_reads_as_it_was_written(tmp_path, content):
    assert load(tmp_path, content) == RECORDS


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a recording"),
        (b'{"servers": []}', "not a recording"),
        (CLEAN.decode().encode("utf-16"), "not UTF-8"),
        (CLEAN.replace(b'"format": 1', b'"format": 2'), ":1: .* only recordings of format 1"),
        (CLEAN.replace(b'{"kind":"sent"', b"{"), ":3: this line is not JSON"),
        (CLEAN.replace(b'"sent"', b'"other"'), ":3: .* its kind must be"),
        (CLEAN.replace(b'"status":200', b'"status":"200"'), ":4: .* 'status' has the wrong type"),
        (CLEAN.replace(b'"status":200,', b""), ":4: .*status.* required"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_file_gets_its_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        load(tmp_path, content)


def test_a_file_past_the_limit_is_not_read(tmp_path, monkeypatch):
    monkeypatch.setattr(storage, "MAX_FILE_BYTES", 100)
    with pytest.raises(InputError, match="limit of 100 bytes"):
        load(tmp_path, CLEAN)


@pytest.mark.parametrize("kind", storage.KINDS)
def test_the_schema_names_every_member(kind):
    definitions = json.loads(storage.SCHEMA.read_bytes())["$defs"]
    described = {*definitions[kind]["properties"], *definitions["record"]["properties"]}
    assert described == {"kind", *(each.name.replace("parts", "body") for each in fields(storage.KINDS[kind]))}
