"""Running a Markdown page's steps, inside its worker."""

import builtins
import io
import json
import os
import sys
from base64 import b64encode
from importlib.machinery import SourceFileLoader
from multiprocessing.connection import Connection
from types import ModuleType, SimpleNamespace
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.figure import Figure

from snippets.site.browser.console import run_block
from snippets.site.run.capture import Capture
from snippets.site.run.session import Session, is_worth_showing
from snippets.site.run.steps import Job, Output, Result, readable

_RICH = ("html", "markdown", "svg", "png", "jpeg", "latex", "json", "javascript", "mimebundle")


class _Screen:
    """Collects what a block prints and draws, in order."""

    def __init__(self) -> None:
        self.outputs: list[Output] = []
        self._capture = Capture()
        raw = io.FileIO(1, "w", closefd=False)
        sys.stdout = sys.stderr = io.TextIOWrapper(raw, "utf-8", newline="\n", write_through=True)

    def collect_text(self) -> None:
        if (printed := self._capture.take()).strip():
            self.outputs.append(Output("printed", readable(printed)))

    def show(self) -> None:
        self.collect_text()
        # A block that printed its own SVG has already shown its figure.
        if not any(o.kind == "printed" and "</svg>" in o.content for o in self.outputs):
            for number in plt.get_fignums():
                self.draw(plt.figure(number))
        plt.close("all")

    def draw(self, figure: Figure) -> None:
        svg = io.StringIO()
        # As in a notebook, the picture grows to hold its labels.
        figure.savefig(
            svg, format="svg", bbox_inches=None if figure.get_layout_engine() else "tight"
        )
        plt.close(figure)
        self.outputs.append(Output("svg", svg.getvalue()))

    def display(self, *values: Any, raw: bool = False, **_: Any) -> None:
        """As IPython's `display`."""
        for value in values:
            self.collect_text()
            if isinstance(value, Figure):
                self.draw(value)
            elif raw or _is_rich(value):
                self._add_rich(*((value, {}) if raw else _forms(value)))
            else:
                self.outputs.append(Output("repr", readable(repr(value))))

    def _add_rich(self, forms: dict[str, Any], metadata: dict[str, Any]) -> None:
        if forms:  # none if the value displayed itself
            output = {"output_type": "display_data", "data": forms, "metadata": metadata}
            text = json.dumps(output, default=lambda data: b64encode(data).decode())
            self.outputs.append(Output("jupyter", text))


def _is_rich(value: Any) -> bool:
    methods = ("_ipython_display_", *(f"_repr_{form}_" for form in _RICH))
    return any(hasattr(type(value), method) for method in methods)


def _forms(value: Any) -> Any:
    from IPython.core.formatters import DisplayFormatter

    def reraise(*_: Any, **__: Any) -> None:
        raise

    # IPython would print an error in an object's own drawing, and go on.
    shell = SimpleNamespace(showtraceback=reraise)
    vars(sys.modules[DisplayFormatter.__module__])["get_ipython"] = lambda: shell
    return DisplayFormatter().format(value)  # type: ignore[no-untyped-call]


def _take_over_display(screen: _Screen) -> None:
    """Outside a kernel IPython's `display` prints only a name. It is slow to import, so wait."""
    vars(builtins)["display"] = screen.display
    execute = SourceFileLoader.exec_module

    def exec_module(self: SourceFileLoader, module: ModuleType) -> None:
        execute(self, module)
        if module.__name__ == "IPython.core.display_functions":
            vars(module)["display"] = screen.display

    SourceFileLoader.exec_module = exec_module  # type: ignore[method-assign, assignment]


def serve(job: Job, build: Connection) -> None:
    sys.modules["__main__"] = module = ModuleType("__main__")
    screen = _Screen()
    session = Session(job, vars(module), build)
    plt.show = lambda *_, **__: screen.show()  # pyplot sets attributes on it, so no method will do
    _take_over_display(screen)

    def show_last(value: Any) -> None:
        if isinstance(value, Figure) or _is_rich(value) or is_worth_showing(value):
            screen.display(value)

    for number, step in enumerate(session.blocks(), 1):
        screen.outputs = []
        os.environ["COLUMNS"] = str(step.width or 80)
        past_errors = job.rehearses == "browser" and not step.expect
        try:
            run_block(step.code, f"<block {number}>", step.workdir, show_last, past_errors)
            screen.show()
        except BaseException as error:
            session.note(error)
            screen.collect_text()
            plt.close("all")
        session.conclude(Result(outputs=screen.outputs))
