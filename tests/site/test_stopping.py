"""A command that runs out of room, or is told to stop, says so and leaves nothing behind."""

import errno
import os
import subprocess
import time
from contextlib import nullcontext
from pathlib import Path

import pytest
from click.testing import CliRunner

from snippets.cli import main
from snippets.site.citation import releasing
from tests.building import MKDOCS, block, environment
from tests.releasing import small_course

resource = pytest.importorskip("resource")
SNIPPETS = Path(MKDOCS).with_name("snippets")


def test_a_build_with_no_room_says_so(tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    # Python would keep bytecode that the limit had cut short.
    outcome = subprocess.run(
        [SNIPPETS, "release"],
        cwd=small_course(tmp_path).folder,
        env=environment(PYTHONDONTWRITEBYTECODE=1),
        preexec_fn=limit,
        capture_output=True,
        text=True,
    )
    assert "There is no room to write the site" in outcome.stderr
    assert "Traceback" not in outcome.stderr


@pytest.mark.parametrize("files_that_fit", [0, 1])
def test_a_release_with_no_room_keeps_no_part(tmp_path, monkeypatch, files_that_fit):
    project, room = small_course(tmp_path), iter(range(files_that_fit))

    def sync(_):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    project.write("site/addresses.txt", "/\n")
    monkeypatch.setattr(releasing, "fresh_build", lambda *_, **__: nullcontext(project.site))
    monkeypatch.setattr(os, "fsync", sync)
    monkeypatch.chdir(tmp_path)
    assert (
        CliRunner().invoke(main, "release").stderr == "Error: editions: No space left on device.\n"
    )
    assert list(tmp_path.glob("editions/*")) == []


def test_a_release_that_is_told_to_stop_ends_its_build(tmp_path):
    project, scratch = small_course(tmp_path / "course"), tmp_path / "scratch"
    code = "import os, time\nopen('pid', 'w').write(str(os.getpid()))\nos.rename('pid', 'started')"
    project.write("docs/slow.md", block(f"{code}\ntime.sleep(50)"))
    scratch.mkdir()
    started, variables = project.folder / "started", environment(TMPDIR=scratch)
    with subprocess.Popen(
        [SNIPPETS, "release"], cwd=project.folder, env=variables, stderr=subprocess.PIPE, text=True
    ) as command:
        while not started.exists():
            assert command.poll() is None
            time.sleep(0.05)
        command.terminate()
        # This waits for every process that has the pipe.
        assert command.communicate(timeout=20)[1] == "Error: Stopped, so nothing was written.\n"
    with pytest.raises(ProcessLookupError):
        os.kill(int(started.read_text()), 0)
    assert [*scratch.glob("tmp*"), *project.folder.glob("editions")] == []
