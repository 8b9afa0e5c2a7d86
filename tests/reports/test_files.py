from pathlib import Path

import pytest

from mcp_conformance.errors import InputError
from mcp_conformance.reports import files, storage
from tests.reports.samples import awkward, report, result, scored

ALWAYS = {"report.json", "report.html", "report.md", "badge.svg", "badge.json"}


def names(folder):
    return {path.name for path in folder.iterdir()}


def test_a_second_run_replaces_our_files_and_removes_only_our_stale_badges(tmp_path):
    folder = tmp_path / "new" / "folder"
    written = files.write_all(report(servers=[scored("A b", 1), scored("../a/b", 2)]), folder)
    tier_badges = {f"badge-tier-{stem}.{suffix}" for stem in ("a-b", "a-b_") for suffix in ("svg", "json")}
    assert names(folder) == {path.name for path in written} == ALWAYS | tier_badges
    (folder / "badge-tier-mine.svg").write_text("<svg/>")
    files.check_folder(folder)
    files.write_all(report(), folder)
    assert names(folder) == ALWAYS | {"badge-tier-mine.svg"}


@pytest.mark.parametrize("name", sorted(ALWAYS))
def test_someone_elses_file_is_left_alone(name, tmp_path):
    (tmp_path / name).write_text("Notes on pytest-mcp-conformance")
    with pytest.raises(InputError, match=name):
        files.check_folder(tmp_path)
    with pytest.raises(InputError, match=name):
        files.write_all(report(result()), tmp_path)
    assert (tmp_path / name).read_text() == "Notes on pytest-mcp-conformance"
    assert names(tmp_path) == ALWAYS


def test_a_file_is_not_a_folder(tmp_path):
    (tmp_path / "out").touch()
    with pytest.raises(InputError, match="not a folder"):
        files.check_folder(tmp_path / "out")


def test_a_failed_write_keeps_the_old_report(tmp_path, monkeypatch):
    def full_disk(path, data):
        path.touch()
        raise OSError(28, "No space left on device")

    files.write_all(report(result()), tmp_path)
    monkeypatch.setattr(Path, "write_bytes", full_disk)
    with pytest.raises(InputError, match="No space"):
        files.write_all(report(), tmp_path)
    assert storage.load(tmp_path) == report(result())
    assert names(tmp_path) == ALWAYS


@pytest.mark.parametrize("failing", ["write_bytes", "write_text"])
def test_a_failed_write_leaves_no_green_badge(failing, tmp_path, monkeypatch):
    def full_disk(path, *arguments, **keywords):
        raise OSError(28, "No space left on device")

    passing = report(result(outcome="passed"), servers=[scored("shop", 37, 30)])
    files.write_all(passing, tmp_path)
    for method in ("write_bytes", failing):
        monkeypatch.setattr(Path, method, full_disk)
    with pytest.raises(InputError, match="No space"):
        files.write_all(passing, tmp_path)
    assert all("run did not finish" in badge.read_text() for badge in tmp_path.glob("badge*"))


def test_surrogates_and_controls_reach_no_file(tmp_path):
    for path in files.write_all(awkward(), tmp_path):
        assert not set(path.read_text(encoding="utf-8")) & set("\x00\x1b\u202e")
