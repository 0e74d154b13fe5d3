"""`snippets runtimes`, and the cache that it fills."""

import json
import shutil
import sys
from zipfile import ZipFile

import pytest
from click.testing import CliRunner

from snippets.cli import main
from snippets.site.browser.runtimes import cache


@pytest.fixture
def empty(tmp_path, monkeypatch):
    """No runtimes, and a PATH with nothing on it."""
    (tmp_path / "bin").mkdir()
    monkeypatch.setenv("SNIPPETS_RUNTIMES", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    return tmp_path


def test_without_npm_it_says_what_to_install(empty):
    outcome = CliRunner().invoke(main, ["runtimes"])
    assert outcome.exit_code == 1
    assert "needs npm, which comes with Node.js" in outcome.output


@pytest.mark.skipif(sys.platform == "win32", reason="uses a shell script")
def test_a_failed_download_leaves_nothing_behind(empty, monkeypatch):
    npm = empty / "bin" / "npm"
    npm.write_text("#!/bin/sh\necho 'no route to the registry' >&2\nexit 1\n")
    npm.chmod(0o755)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    outcome = CliRunner().invoke(main, ["runtimes"])
    assert outcome.exit_code == 1
    assert "could not fetch the runtimes" in outcome.output
    assert list((empty / "cache").iterdir()) == []


def test_a_cache_counts_only_while_it_is_whole(empty):
    folder = cache.folder()
    folder.mkdir(parents=True)
    (folder / "R.wasm").write_bytes(b"12345")
    (folder / cache.SIZES).write_text(json.dumps({"R.wasm": 5}))
    assert CliRunner().invoke(main, ["runtimes"]).exit_code == 0  # and needed no npm
    (folder / "R.wasm").write_bytes(b"123")
    assert cache.cached_files() == []
    shutil.rmtree(folder)
    assert cache.cached_files() == []


def test_other_pins_have_another_folder(monkeypatch):
    usual = cache.folder()
    monkeypatch.setattr(cache, "WEBR", "0.0.1")
    assert cache.folder() != usual


@pytest.mark.parametrize(("group", "module"), [("xlsx", "openpyxl"), ("encodings", "bs4")])
def test_the_groups_that_a_kept_edition_of_2_0_0_asks_for_are_there(runtimes, group, module):
    wheels = json.loads((cache.folder() / cache.INDEX).read_text())["wheels"][group]
    names = [name for wheel in wheels for name in ZipFile(cache.folder() / wheel).namelist()]
    assert f"{module}/__init__.py" in names
