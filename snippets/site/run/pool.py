"""Starting one worker a page, on all cores, and stopping those that overrun."""

import multiprocessing
import os
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from importlib import import_module
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

from snippets.site.run.steps import Job, Run
from snippets.site.stamps import changed

_START_UP_SECONDS = 120
_WORKER_ENVIRONMENT = {
    "MPLBACKEND": "agg",
    "MATPLOTLIBRC": os.devnull,  # not the author's own plot settings
    "OPENBLAS_NUM_THREADS": "1",  # the pages already fill the cores
    "PYTHONHASHSEED": "0",  # sets print in the same order in every build
    "PYTHONOPTIMIZE": "",  # asserts always run
}


class Pool:
    """Runs jobs, and hands back an earlier run while nothing that went into it has changed."""

    def __init__(self) -> None:
        os.environ.update(_WORKER_ENVIRONMENT)
        # Workers run in the project's folder, which need not be where the path was typed.
        if corpus := os.environ.get("SNIPPETS_CORPUS"):
            os.environ["SNIPPETS_CORPUS"] = str(Path(corpus).expanduser().absolute())
        self._context: Any = multiprocessing.get_context("spawn")
        if sys.platform != "win32":
            from multiprocessing import forkserver

            self._context = multiprocessing.get_context("forkserver")
            # A worker imports the program that started it, which is MkDocs.
            forkserver.set_forkserver_preload(["snippets.site.run.preload", "mkdocs.__main__"])
            forkserver.ensure_running()
        cores = os.cpu_count() or 1
        self._page_threads = ThreadPoolExecutor(cores)
        # A notebook mostly waits for its kernel, so it does not take a page's turn.
        self._notebook_threads = ThreadPoolExecutor(cores)
        self._latest: dict[str, tuple[Job, Future[Run]]] = {}
        self._workers: dict[int, float] = {}  # when each started
        self._is_closed = False

    def submit(self, job: Job, time_limit: float) -> Future[Run]:
        earlier, future = self._latest.get(job.page, (None, Future()))
        if earlier == job and future.done() and is_current(future.result()):
            return future
        if job.in_kernel:
            # A slow import, made while the fork server warms up, and only where it is needed.
            import_module("snippets.site.run.notebook")
            future = self._notebook_threads.submit(self._run_notebook, job, time_limit)
        else:
            future = self._page_threads.submit(self._run_page, job, time_limit)
        self._latest[job.page] = job, future
        return future

    def forget(self) -> None:
        """Reuse no run from before now."""
        self._latest.clear()

    def close(self) -> None:
        self._is_closed = True
        for threads in (self._page_threads, self._notebook_threads):
            threads.shutdown(wait=False, cancel_futures=True)
        self.stop_workers(older_than=-1)

    def stop_workers(self, *, older_than: float) -> bool:
        """Stop the workers that have run for so many seconds. True if there were any."""
        now = time.monotonic()
        slow = [pid for pid, start in list(self._workers.items()) if now - start > older_than]
        for pid in slow:
            _kill_with_children(pid)
        return bool(slow)

    def _run_page(self, job: Job, time_limit: float) -> Run:
        """The worker sends the number of each step as it starts, and then the run."""
        reader, writer = self._context.Pipe(duplex=False)
        step, allowed = 0, float(_START_UP_SECONDS)
        with reader, self._worker("page", job, writer):
            writer.close()
            try:
                while reader.poll(allowed):
                    if isinstance(message := reader.recv(), Run):
                        return message
                    step, allowed = message, time_limit
            except (EOFError, OSError):
                return Run.crashed(step)
        return Run.overran(step, allowed)

    def _run_notebook(self, job: Job, time_limit: float) -> Run:
        from snippets.site.run.notebook import Connection, run_notebook

        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            kernel = Connection(Path(scratch))
            with self._worker("kernel", job, Path(scratch)) as kernel.worker:
                return run_notebook(job, kernel, Path(scratch), time_limit)

    @contextmanager
    def _worker(self, module: str, *arguments: object) -> Iterator[BaseProcess]:
        worker = self._context.Process(target=_work, args=(module, *arguments))
        worker.start()
        self._workers[worker.pid] = time.monotonic()
        try:
            if self._is_closed:
                raise CancelledError
            yield worker
        finally:
            _kill_with_children(worker.pid)
            del self._workers[worker.pid]
            worker.join()


def is_current(run: Run) -> bool:
    return not run.failed and not changed(run.inputs)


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
