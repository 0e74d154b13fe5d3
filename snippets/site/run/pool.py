"""Starting one worker a page, on all cores, and stopping those that overrun."""

import multiprocessing
import os
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from importlib import import_module
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from snippets.site.run.rehearsal import IsPublic, rehearse
from snippets.site.run.stamps import Stamps, changed
from snippets.site.run.steps import Job, Run, overran, r_tabs

_START_UP_SECONDS = 120
_WORKER_ENVIRONMENT = {
    "MPLBACKEND": "agg",
    "MATPLOTLIBRC": os.devnull,  # not the author's own plot settings
    "OPENBLAS_NUM_THREADS": "1",  # the pages already fill the cores
    "PLOTLY_RENDERER": "plotly_mimetype",  # which is refused, where the default opens a browser
    "PYTHONHASHSEED": "0",  # sets print in the same order in every build
    "PYTHONOPTIMIZE": "",  # asserts always run
}


class Pool:
    """Runs jobs, and hands back an earlier run while nothing that went into it has changed."""

    def __init__(self) -> None:
        self._starting = threading.Lock()
        # The whole path of a socket may have only about a hundred bytes.
        is_long = os.name == "posix" and len(os.fsencode(tempfile.gettempdir())) > 60
        self._sockets = "/tmp" if is_long else None
        self._context: Any = multiprocessing.get_context("spawn")
        if sys.platform != "win32":
            from multiprocessing import forkserver

            self._context = multiprocessing.get_context("forkserver")
            # A worker imports the program that started it, which is MkDocs.
            forkserver.set_forkserver_preload(["snippets.site.run.preload", "mkdocs.__main__"])
            usual, tempfile.tempdir = tempfile.tempdir, self._sockets
            with self._worker_environment():
                forkserver.ensure_running()
            tempfile.tempdir = usual
        cores = os.cpu_count() or 1
        self._page_threads = ThreadPoolExecutor(cores)
        # A notebook mostly waits for its kernel, so it does not take a page's turn.
        self._notebook_threads = ThreadPoolExecutor(cores)
        self._latest: dict[Job, Future[Run]] = {}
        self._running: dict[int, tuple[float, Stamps]] = {}  # by process: its start and inputs
        self._is_closed = False

    def submit(self, job: Job, time_limit: float, is_public: IsPublic | None) -> Future[Run]:
        future = self._latest.get(job)
        if not (future and (not future.done() or is_current(future.result()))):
            threads = self._notebook_threads if job.in_kernel else self._page_threads
            self._latest = {old: run for old, run in self._latest.items() if old.page != job.page}
            self._latest[job] = future = threads.submit(self._run, job, time_limit, is_public)
        return future

    def forget(self, page: str | None = None) -> None:
        """Reuse no run from before now, of this page or of any."""
        self._latest = {
            job: run for job, run in self._latest.items() if page not in (None, job.page)
        }

    def close(self) -> None:
        self._is_closed = True
        for threads in (self._page_threads, self._notebook_threads):
            threads.shutdown(wait=False, cancel_futures=True)
        self.stop_slow_workers(-1, lambda: True)

    def stop_slow_workers(self, seconds: float, all_are_stale: Callable[[], bool]) -> bool:
        """Stop those whose results would be out of date anyway. True if there were any."""
        slow = [
            process
            for process, (start, inputs) in list(self._running.items())
            if time.monotonic() - start > seconds and (all_are_stale() or changed(_modules(inputs)))
        ]
        for process in slow:
            _kill_with_children(process)
        return bool(slow)

    def _run(self, job: Job, time_limit: float, is_public: IsPublic | None) -> Run:
        start = time.time()
        run = self._run_python(job, time_limit)
        # Without its hidden lines a loop may never end, and that should not take the whole limit.
        patience = min(time_limit, 10 + 10 * (time.time() - start))
        if not run.stopped and r_tabs(job, run):
            from snippets.site.run.r import run_tabs

            run_tabs(job, run, time_limit, lambda pid: self._supervised(pid, run.inputs), is_public)
        run.start, run.end = start, time.time()
        if not run.stopped:
            rehearse(job, run, lambda stage: self._run_python(stage, patience), is_public)
        outputs = (output for result in run.results.values() for output in result.outputs)
        if not run.stopped and (job.in_kernel or any(o.kind == "jupyter" for o in outputs)):
            import_module("snippets.site.run.conversion").convert(job, run)
        return run

    def _run_python(self, job: Job, time_limit: float) -> Run:
        return (self._run_notebook if job.in_kernel else self._run_page)(job, time_limit)

    def _run_page(self, job: Job, time_limit: float) -> Run:
        with self._worker("page", job) as (_, messages, run):
            return _follow(messages, run, time_limit)

    def _run_notebook(self, job: Job, time_limit: float) -> Run:
        from snippets.site.run.notebook import Kernel, add_outputs, send_cells

        with tempfile.TemporaryDirectory(dir=self._sockets, ignore_cleanup_errors=True) as scratch:
            kernel, sender = Kernel(Path(scratch)), ThreadPoolExecutor(1)
            with self._worker("kernel", job, Path(scratch)) as (kernel.worker, messages, run):
                sending = sender.submit(send_cells, job, kernel)
                sender.shutdown(wait=False)
                import_module("snippets.site.run.conversion")  # slow, so while the kernel works
                run = _follow(messages, run, time_limit)
                for index, outputs in () if run.stopped else sending.result().items():
                    if index in run.results:
                        add_outputs(run.results[index], outputs)
        return run

    @contextmanager
    def _worker(
        self, module: str, job: Job, *more: object
    ) -> Iterator[tuple[Any, Connection, Run]]:
        reader, writer = self._context.Pipe(duplex=False)
        worker = self._context.Process(target=_work, args=(module, job, writer, *more))
        with writer, self._worker_environment():
            worker.start()
        run = Run()
        with reader, self._supervised(worker.pid, run.inputs):
            yield worker, reader, run
        worker.join()

    @contextmanager
    def _supervised(self, process: int, inputs: Stamps) -> Iterator[None]:
        self._running[process] = time.monotonic(), inputs
        try:
            if self._is_closed:
                raise CancelledError
            yield
        finally:
            _kill_with_children(process)
            del self._running[process]

    @contextmanager
    def _worker_environment(self) -> Iterator[None]:
        """A process can be given only the environment of this one."""
        variables = dict(_WORKER_ENVIRONMENT)
        # Workers run in the project's folder, which need not be where the path was typed.
        if corpus := os.environ.get("SNIPPETS_CORPUS"):
            variables["SNIPPETS_CORPUS"] = str(Path(corpus).expanduser().absolute())
        with self._starting:
            usual = {name: os.environ[name] for name in variables if name in os.environ}
            os.environ.update(variables)
            try:
                yield
            finally:
                for name in variables:
                    del os.environ[name]
                os.environ.update(usual)


def _follow(messages: Connection, unfinished: Run, time_limit: float) -> Run:
    """A worker sends the number of each step and each input as it comes, and then the run."""
    step, deadline = 0, time.monotonic() + _START_UP_SECONDS
    cause = overran(time_limit)
    try:
        while time.monotonic() < deadline and messages.poll(deadline - time.monotonic()):
            match messages.recv():
                case Run() as run:
                    return run
                case int(step):
                    deadline = time.monotonic() + time_limit
                case (path, stamp):
                    unfinished.inputs[path] = stamp
    except (EOFError, OSError):
        cause = "the code ended its process, by an exit or a crash"
    unfinished.fail(step, cause)
    return unfinished


def _modules(inputs: Stamps) -> Stamps:
    """Any other file may have been changed by the running code itself."""
    return {path: stamp for path, stamp in dict(inputs).items() if path.endswith(".py")}


def is_current(run: Run) -> bool:
    return not run.stopped and not changed(run.inputs)


def _kill_with_children(pid: int) -> None:
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)
    with suppress(OSError):
        os.kill(pid, signal.SIGTERM)


def _work(module: str, *arguments: object) -> None:
    """The module is named, not imported, so that the build's own process loads no matplotlib."""
    if sys.platform != "win32":
        os.setsid()  # so that whatever the code starts is killed with it
    threading.Thread(target=_end_with_build, daemon=True).start()
    import_module(f"snippets.site.run.{module}").serve(*arguments)


def _end_with_build() -> None:
    """Leave no endless loop behind if the build is killed."""
    if build := multiprocessing.parent_process():
        build.join()
        _kill_with_children(os.getpid())
