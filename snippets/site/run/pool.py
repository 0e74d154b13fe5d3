"""Starting one worker a page, on all cores, and stopping those that overrun."""

import multiprocessing
import os
import signal
import sys
import tempfile
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

import psutil

from snippets.site.run.steps import Job, Result, Run
from snippets.site.stamps import changed

_START_UP_SECONDS = 120
_WORKER_ENVIRONMENT = {
    "MPLBACKEND": "agg",
    "OPENBLAS_NUM_THREADS": "1",  # the pages already fill the cores
    "PYTHONHASHSEED": "0",  # sets print in the same order in every build
    "PYTHONOPTIMIZE": "",  # asserts always run
}


class Pool:
    """Runs jobs, and hands back an earlier run while nothing that went into it has changed."""

    def __init__(self) -> None:
        os.environ.update(_WORKER_ENVIRONMENT)
        self._spawn: Any = multiprocessing.get_context("spawn")
        self._fork: Any = self._spawn
        if sys.platform != "win32":
            from multiprocessing import forkserver

            self._fork = multiprocessing.get_context("forkserver")
            # A worker imports the program that started it, which is MkDocs.
            forkserver.set_forkserver_preload(["mkdocs.__main__", "snippets.site.run.preload"])
            forkserver.ensure_running()
        cores = os.cpu_count() or 1
        self._page_threads = ThreadPoolExecutor(cores)
        # A notebook mostly waits for its kernel, so it does not take a page's turn.
        self._notebook_threads = ThreadPoolExecutor(cores)
        self._latest: dict[str, tuple[Job, Future[Run]]] = {}
        self._workers: set[int] = set()

    def submit(self, job: Job, time_limit: float) -> Future[Run]:
        earlier, future = self._latest.get(job.page, (None, Future()))
        if earlier == job and future.done() and is_current(future.result()):
            return future
        threads = self._notebook_threads if job.in_kernel else self._page_threads
        future = threads.submit(self._supervise, job, time_limit)
        self._latest[job.page] = job, future
        return future

    def forget(self) -> None:
        """Reuse no run from before now."""
        self._latest.clear()

    def close(self) -> None:
        for threads in (self._page_threads, self._notebook_threads):
            threads.shutdown(wait=False, cancel_futures=True)
        for pid in list(self._workers):
            _kill_with_children(pid)

    def _supervise(self, job: Job, time_limit: float) -> Run:
        # A kernel gains nothing from the fork server, and need not wait for it.
        context = self._spawn if job.in_kernel else self._fork
        reader, writer = context.Pipe(duplex=False)
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, reader:
            worker = context.Process(target=_work, args=(job, writer, scratch))
            with writer:
                worker.start()
            self._workers.add(worker.pid)
            try:
                return _await_run(reader, time_limit)
            finally:
                _kill_with_children(worker.pid)
                self._workers.discard(worker.pid)
                worker.join()


def is_current(run: Run) -> bool:
    return not run.failed and not changed(run.inputs)


def _await_run(reader: Connection, time_limit: float) -> Run:
    """Read the number of each step as it starts, and then the run."""
    step, allowed = 0, float(_START_UP_SECONDS)
    try:
        while reader.poll(allowed):
            message = reader.recv()
            if isinstance(message, Run):
                return message
            step, allowed = message, time_limit
        cause = (
            f"the code was still running after {allowed:g} s. "
            "To allow more, set time_limit under the snippets plugin in mkdocs.yml."
        )
    except (EOFError, OSError):
        cause = "the code ended its process, by an exit or a crash"
    return Run({step: Result(error=cause)}, stopped=True)


def _kill_with_children(pid: int) -> None:
    with suppress(psutil.Error):
        worker = psutil.Process(pid)
        for process in [*worker.children(recursive=True), worker]:
            with suppress(psutil.Error):
                process.kill()


def _work(job: Job, writer: Connection, scratch: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the build stops its workers itself
    threading.Thread(target=_end_with_build, daemon=True).start()
    if job.in_kernel:
        from snippets.site.run.notebook import run_notebook

        writer.send(run_notebook(job, writer.send, scratch))
    else:
        from snippets.site.run.page import run_page

        writer.send(run_page(job, writer.send))


def _end_with_build() -> None:
    """Leave no endless loop behind if the build is killed."""
    if build := multiprocessing.parent_process():
        build.join()
        _kill_with_children(os.getpid())
