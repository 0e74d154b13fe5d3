"""A downloaded notebook runs in an empty folder, with only what its first cell says to install."""

import re
import sys

import nbformat
import pytest
from nbclient import NotebookClient


def printed(notebook):
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    return "".join(output.get("text", "") for output in outputs)


@pytest.mark.parametrize("name", ["walk-through", "lab"])
def test_the_download_runs_alone_and_gives_what_it_shows(lesson, tmp_path, name):
    assert lesson.article(f"notebooks/{name}").xpath(".//a[@download]/@href") == [f"{name}.ipynb"]
    notebook = nbformat.read(lesson.site / f"notebooks/{name}/{name}.ipynb", 4)
    nbformat.validate(notebook)
    installed = re.search(r"`pip install (.*?)`", notebook.cells[0].source)[1].split()
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    imported = set(re.findall(r"(?m)^\s*(?:import|from) (\w+)", code))
    assert imported <= {*installed, *sys.stdlib_module_names}
    assert "\\val" not in "".join(cell.source for cell in notebook.cells)

    before = printed(notebook)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    assert before and printed(notebook) == before
