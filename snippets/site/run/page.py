"""Running a Markdown page's steps, inside its worker."""

import ast
import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import chdir
from multiprocessing.connection import Connection
from types import ModuleType
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.figure import Figure

from snippets.site.run.capture import Capture
from snippets.site.run.session import Session, is_worth_showing
from snippets.site.run.steps import MEDIA_TYPES, Job, Output, Result, Step, readable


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

    def display(self, value: Any) -> None:
        self.collect_text()
        if isinstance(value, Figure):
            self.draw(value)
        elif rich := next(_rich_forms(value), None):
            self.outputs.append(rich)
        elif is_worth_showing(value):
            self.outputs.append(Output("repr", readable(repr(value))))


def _rich_forms(value: Any) -> Iterator[Output]:
    """What an object such as a data frame would show in a notebook."""
    for media, kind in MEDIA_TYPES.items():
        method = getattr(type(value), f"_repr_{re.split('[/+]', media)[1]}_", None)
        if method and isinstance(content := method(value), str):
            yield Output(kind, content)


def serve(job: Job, build: Connection) -> None:
    sys.modules["__main__"] = module = ModuleType("__main__")
    screen = _Screen()
    session = Session(job, vars(module))
    plt.show = lambda *_, **__: screen.show()  # pyplot sets attributes on it, so no method will do
    for index, step in enumerate(job.steps):
        if not session.is_reached(step):
            continue
        build.send(index)
        is_block = step.kind == "block"
        result = _run_block(step, session, screen) if is_block else session.evaluate(step)
        session.run.record(index, step, result)
        if session.run.stopped:
            break
    build.send(session.run)


def _run_block(step: Step, session: Session, screen: _Screen) -> Result:
    screen.outputs = []
    os.environ["COLUMNS"] = str(step.width or 80)
    name = f"<block at line {step.line}>"
    try:
        tree = ast.parse(step.code, name)
        last = tree.body[-1] if tree.body and not step.code.rstrip().endswith(";") else None
        if isinstance(last, ast.Expr):
            tree.body.pop()
        with chdir(step.workdir or "."):
            exec(compile(tree, name, "exec", optimize=0), session.namespace)
            if isinstance(last, ast.Expr):
                expression = compile(ast.Expression(last.value), name, "eval")
                screen.display(eval(expression, session.namespace))
        screen.show()
    except BaseException as error:
        session.note(error)
        screen.collect_text()
        plt.close("all")
    result = Result(outputs=screen.outputs)
    session.judge(step, result)
    return result
