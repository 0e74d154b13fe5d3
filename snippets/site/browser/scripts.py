"""A page's code as a Python and an R script, for a reader's own machine."""

import ast
import posixpath
import re
import sys
from textwrap import indent

from snippets.site.browser.plan import files_of
from snippets.site.browser.replay import Replay, replay
from snippets.site.browser.supplies import Supplies
from snippets.site.pages import Code, FinishedPage

_IMPORT = re.compile(r"(?m)^[ \t]*(?:from|import) +(\w+)")


def names(page: FinishedPage) -> dict[str, str]:
    """Each script's name, by language. With its hyphen, it can hide no module."""
    shown = [] if page.is_notebook else [block for block in page.code if block.is_shown]
    stem = posixpath.splitext(posixpath.basename(page.source))[0] + "-code"
    has_r = any(block.r is not None for block in shown)
    return ({"Python": f"{stem}.py"} if shown else {}) | ({"R": f"{stem}.R"} if has_r else {})


def python_script(page: FinishedPage, supplies: Supplies, root: str) -> str:
    parts = replay(page.code, lambda *_: "")
    cells = [_as_script(part) for part in parts]
    files = {path: part.block for part in parts for path in files_of(part, supplies)}
    imported = {name for cell in cells for name in _IMPORT.findall(cell)}
    imported -= {*sys.stdlib_module_names, *(re.split(r"[./]", path)[0] for path in files)}
    needs = []
    if "snippets" in imported:
        place = f"{root}assets/snippets.zip" if root else "from the foot of the page"
        needs.append(f"Unzip snippets.zip ({place}) beside this file.")
        imported |= {"numpy", *(["matplotlib"] if any("figures" in c for c in cells) else [])}
    if packages := sorted(imported - {"snippets"}):
        needs.append(f"It needs Python 3.11 or later, with {', '.join(packages)}.")
    if any("display" in statement.reads for part in parts for statement in part.statements):
        cells.insert(0, "display = print")
    if "numpy" in imported:
        setting = 'np.set_printoptions(legacy="1.25")  # 0.5, not np.float64(0.5)'
        cells.insert(0, f"import numpy as np\n\n{setting}")
    header = _header(page, [*needs, *_file_needs(files, supplies, root)])
    return header + "".join(f"\n# %%\n{cell.strip()}\n" for cell in cells)


def r_script(page: FinishedPage, supplies: Supplies, root: str) -> str:
    blocks = [block for block in page.code if block.is_shown and block.r is not None]
    files = {path: block for block in blocks for path in supplies.r_files(block)}
    cells = (f"try({{\n{block.r}\n}})" if block.expect else block.r for block in blocks)
    return _header(page, _file_needs(files, supplies, root)) + "".join(f"\n{c}\n" for c in cells)


def _header(page: FinishedPage, needs: list[str]) -> str:
    lines = [f'The code of "{page.title}"', page.canonical_url or "", *needs]
    return "".join(f"# {' '.join(line.split())}\n" for line in lines if line)


def _file_needs(files: dict[str, Code], supplies: Supplies, root: str) -> list[str]:
    needs = []
    for path, block in sorted(files.items()):
        if address := supplies.address(path):
            place = f"{root}{address}" if root else f"{address} on the site"
            name = posixpath.relpath(path, block.workdir or ".")
            needs.append(f"Save {place} as {name}, from the folder where you run this.")
        else:
            needs.append(f"It reads {posixpath.basename(path)}: ask the page's author for that.")
    return needs


def _as_script(part: Replay) -> str:
    """On the page, a last expression is shown, and an expected error stops nothing."""
    code = part.code
    try:
        tree = ast.parse(code)
    except SyntaxError:
        return indent(code, "# ")
    last = tree.body[-1] if tree.body else None
    if part.is_whole and isinstance(last, ast.Expr) and not code.rstrip().endswith(";"):
        code = _shown(code, last)
    if part.block.expect and not part.block.expect.endswith("Warning"):
        if re.search(r"'''|\"\"\"|\\\n", code):  # a margin would change a string of several lines
            code = ast.unparse(ast.parse(code))
        code = f"try:\n{indent(code, '    ')}\nexcept Exception as error:\n    print(repr(error))"
    return code


def _shown(code: str, last: ast.Expr) -> str:
    source = ast.get_source_segment(code, last) or ""
    if re.match(r"print\(|plt\.", source):
        return code
    lines = code.encode().splitlines(keepends=True)  # the tree counts bytes
    start = sum(map(len, lines[: last.lineno - 1])) + last.col_offset
    before = code.encode()[:start].decode()
    after = code[len(before) + len(source) :]
    if isinstance(last.value, ast.Call) and not last.col_offset:
        return f"{before}if (shown := {source}) is not None:\n    print(shown){after}"
    return f"{before}print({source}){after}"
