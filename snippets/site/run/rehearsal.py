"""Running what a page publishes, in a fresh process and folder, and comparing it with the page.

Readers get the shown blocks and those marked setup="on". The download has a whole Python and the
files that it names. The browser has only numpy, and the files that are public.
"""

import ast
import json
import re
import shutil
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import Literal

from snippets.site.run.files import is_library
from snippets.site.run.steps import Job, Result, Run, Step, undated
from snippets.site.run.tracing import from_project

# Whether the browser may have a file, named from the project's folder.
IsPublic = Callable[[str], bool]
Runner = Callable[[Job], Run]


def rehearse(job: Job, run: Run, runner: Runner, is_public: IsPublic | None) -> None:
    """Note on each public block's result how it fares. Without `is_public` there is no Run."""
    blocks = {i: job.steps[i] for i in run.results if job.steps[i].public is not None}
    if not any(step.is_shown for step in blocks.values()):
        return
    files = project_files(job, (path for result in run.results.values() for path in result.files))
    for index in blocks:
        run.results[index].rehearsed.files = project_files(job, run.results[index].files)
    if is_public:
        _in_browser(job, run, blocks, set(filter(is_public, files)), runner)
    is_proved = is_public and all(run.results[index].rehearsed.can_run for index in blocks)
    literals = {i - 1: r.text for i, r in run.results.items() if job.steps[i].kind == "literals"}
    if literals or not (is_proved or _hidden_code_is_inert(job, run, max(blocks))):
        _as_download(job, run, blocks, literals, files, runner)


def _hidden_code_is_inert(job: Job, run: Run, last: int) -> bool:
    """If so, the page's own run was a run of the download."""
    steps = ((job.steps[index], result) for index, result in run.results.items() if index <= last)
    return all(result.is_inert or step.public == step.code for step, result in steps)


def _in_browser(
    job: Job, run: Run, blocks: dict[int, Step], files: set[str], runner: Runner
) -> None:
    code = {index: _as_python(step.public or "", job) for index, step in blocks.items()}
    results, used = _perform(job, "browser", code, files, runner)
    if used != files:  # which are not published, so it must not even see that they are there
        results, used = _perform(job, "browser", code, used, runner)
    earlier_lack = ""
    for index, result in results.items():
        rehearsed = run.results[index].rehearsed
        rehearsed.browser_code, rehearsed.browser_files = code[index], used
        rehearsed.files |= set(result.files)
        if difference := _difference(run.results[index], result):
            rehearsed.lack = earlier_lack = result.lack or earlier_lack
            rehearsed.difference = "" if rehearsed.lack else difference


def _as_download(
    job: Job,
    run: Run,
    blocks: dict[int, Step],
    literals: dict[int, str],
    files: set[str],
    runner: Runner,
) -> None:
    code = {index: literals.get(index, step.public or "") for index, step in blocks.items()}
    embedded = {line.partition(" = ")[0] for text in literals.values() for line in text.split("\n")}
    for index, result in _perform(job, "download", code, files, runner)[0].items():
        rehearsed = run.results[index].rehearsed
        rehearsed.files |= set(result.files)
        for name in embedded:  # an array has become a list
            result.fingerprints.pop(name, None)
        if index not in literals and (difference := _difference(run.results[index], result)):
            rehearsed.difference, rehearsed.download_differs = difference, True


def _perform(
    job: Job,
    place: Literal["browser", "download"],
    code: dict[int, str],
    files: set[str],
    runner: Runner,
) -> tuple[dict[int, Result], set[str]]:
    """Each block's result, and those of the files that were used."""
    steps = tuple(
        replace(job.steps[index], code=text, public=text, guards=()) for index, text in code.items()
    )
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        scratch, docs = (
            Path(folder).resolve() / "course",
            from_project(Path(job.docs), Path(job.project)),
        )
        stage = replace(
            job,
            project=str(scratch),
            docs=str(scratch / ("docs" if Path(docs).is_absolute() else docs)),
            steps=steps,
            rehearses=place,
        )
        _furnish(stage, files)
        run = runner(stage)
    indices = list(code)
    if run.stopped:  # by a crash or an endless loop, which takes the earlier results with it
        [(last, failure)] = run.results.items()
        earlier = {index: code[index] for index in indices[:last]}
        results, used = _perform(job, place, earlier, files, runner) if earlier else ({}, set())
        return results | dict.fromkeys(indices[last:], failure), used
    for result in run.results.values():
        result.files = sorted(project_files(stage, result.files) & files)
    used = {name for result in run.results.values() for name in result.files}
    return dict(zip(indices, run.results.values(), strict=True)), used


def _furnish(stage: Job, files: set[str]) -> None:
    """Each file goes to its usual place, and beside a notebook too, where a reader saves it."""
    for folder in (stage.folder, *(stage.folder / step.workdir for step in stage.steps)):
        if folder.resolve().is_relative_to(stage.project):
            folder.mkdir(parents=True, exist_ok=True)
    inside = sorted(name for name in files if not Path(name).is_absolute())
    copies = {stage.folder / Path(name).name: name for name in inside if stage.in_kernel}
    for copy, name in (copies | {Path(stage.project, name): name for name in inside}).items():
        copy.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileNotFoundError):  # the page has deleted it
            shutil.copyfile(Path(stage.course, name), copy)


def project_files(job: Job, paths: Iterable[str]) -> set[str]:
    """Named from the project's folder, less the library's own."""
    others = (Path(path) for path in paths if not is_library(path, job.course))
    return {from_project(path, Path(job.project)) for path in others}


def _as_python(code: str, job: Job) -> str:
    """A cell's magics become calls that fail in the browser, so that its other lines can run."""
    try:
        ast.parse(code)
    except SyntaxError:
        if job.in_kernel:
            from IPython.core.inputtransformer2 import TransformerManager

            return str(TransformerManager().transform_cell(code))  # type: ignore[no-untyped-call]
    return code


def _difference(page: Result, rehearsal: Result) -> str:
    """How the published code's result differs from the page's, or ""."""
    if rehearsal.error:
        return f"it stops with {rehearsal.error.splitlines()[0]}"
    theirs, ours = (_shown(result) for result in (page, rehearsal))
    if "".join(theirs.split()) != "".join(ours.split()):  # Jupyter breaks long lines
        if theirs.partition("<svg")[0] == ours.partition("<svg")[0]:
            return "it draws another picture"
        lines = zip_longest(theirs.split("\n"), ours.split("\n"), fillvalue="")
        theirs, ours = next(pair for pair in lines if pair[0] != pair[1])
        return f'it shows "{ours[:60]}" where the page has "{theirs[:60]}"'
    for name, fingerprint in sorted(rehearsal.fingerprints.items()):
        if page.fingerprints.get(name, fingerprint) != fingerprint:
            return f"it leaves another value in {name}"
    return ""


def _shown(result: Result) -> str:
    """All that a block showed, as one text, alike from a kernel and from a page's worker."""
    texts = []
    for output in result.outputs:
        if output.kind == "jupyter":
            shown = json.loads(output.content)
            forms = shown.get("data", {})
            is_value = shown["output_type"] == "execute_result" and result.last_value
            text = result.last_value if is_value else forms.get("text/plain") or shown.get("text")
            texts += [text or "", *(str(forms[form]) for form in forms if "image" in form)]
        elif output.kind != "expected":
            texts.append(output.content)
    return re.sub(r" at 0x\w+", "", undated("\n".join(texts)))
