import json
from dataclasses import fields, is_dataclass
from pathlib import Path

import jsonschema
import pytest

from mcp_conformance.errors import InputError
from mcp_conformance.reports import model, storage
from tests.reports import samples

SCHEMA = json.loads(Path(storage.__file__).with_name("report.schema.json").read_text())


@pytest.mark.parametrize("make", [samples.broken, samples.awkward, samples.report])
def test_a_saved_report_fits_the_schema_and_loads_unchanged(make, tmp_path):
    text = storage.dumps(make())
    jsonschema.validate(json.loads(text), SCHEMA)
    (tmp_path / "report.json").write_text(text, encoding="utf-8-sig")
    assert storage.load(tmp_path) == make()


def test_the_schema_has_every_member_of_the_model():
    described = SCHEMA["$defs"] | {"Report": SCHEMA}
    assert {name: set(schema["properties"]) for name, schema in described.items()} == {
        name: {field.name for field in fields(cls)} - {"stderr"}
        for name, cls in vars(model).items()
        if is_dataclass(cls)
    }


def test_data_is_plain_and_unknown_members_are_ignored():
    data = storage.to_data(samples.result())
    assert type(data["outcome"]) is str
    assert storage.from_data(model.Result, data | {"later": 1}).outcome is model.Outcome.FAILED
    assert "official" not in storage.to_data(model.Server("shop", "stdio"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<html>", "not JSON"),
        pytest.param("[" * 200_000, "not JSON", id="deep"),
        ("[]", "not a report"),
        ('{"format": 2}', "upgrade"),
        ('{"format": 1, "servers": []}', "'results' is missing"),
        ('{"format": 1, "results": [], "servers": [{"name": 1, "transport": ""}]}', "servers: name: expected str"),
    ],
)
def test_other_files_are_refused_with_the_cause(text, cause, tmp_path):
    (tmp_path / "report.json").write_text(text)
    with pytest.raises(InputError, match=cause):
        storage.load(tmp_path / "report.json")
