"""A page's code as a Python and an R script, for a reader's own machine."""

import ast
import posixpath
import re
import sys
from textwrap import indent

from snippets.site.browser.public_files import PublicFiles
from snippets.site.pages import Code, FinishedPage
from snippets.site.run.steps import DIFFERS

_IMPORT = re.compile(r"(?m)^[ \t]*(?:from|import) +(\w+)")


def names(page: FinishedPage) -> dict[str, str]:
    """Each script's name, by language. With its hyphen, it can hide no module."""
    shown = {code.language for code in page.code if code.is_shown and not page.is_notebook}
    stem = posixpath.splitext(posixpath.basename(page.source))[0] + "-code"
    scripts = {"Python": f"{stem}.py", "R": f"{stem}.R"}
    return {language: name for language, name in scripts.items() if language.lower() in shown}


def page_files(page: FinishedPage, public: PublicFiles, root: str) -> dict[str, str]:
    writers = {"Python": _python_script, "R": _r_script}
    return {name: writers[language](page, public, root) for language, name in names(page).items()}


def _python_script(page: FinishedPage, public: PublicFiles, root: str) -> str:
    blocks = [code for code in page.code if code.language == "python"]
    cells = list(map(_as_python, blocks))
    files = {path: block for block in blocks for path in block.rehearsed.files}
    imported = {name for cell in cells for name in _IMPORT.findall(cell)}
    imported -= {*sys.stdlib_module_names, *(re.split(r"[./]", path)[0] for path in files)}
    needs = []
    if "snippets" in imported:
        place = f"{root}assets/snippets.zip" if root else "from the foot of the page"
        needs.append(f"Unzip snippets.zip ({place}) beside this file.")
        imported |= {"numpy", *(["matplotlib"] if any("figures" in c for c in cells) else [])}
    if packages := sorted(imported - {"snippets"}):
        needs.append(f"It needs Python 3.11 or later, with {', '.join(packages)}.")
    if any("display(" in cell for cell in cells):
        cells.insert(0, "display = print")
    if "numpy" in imported:
        setting = 'np.set_printoptions(legacy="1.25")  # 0.5, not np.float64(0.5)'
        cells.insert(0, f"import numpy as np\n\n{setting}")
    header = _header(page, [*needs, *_file_needs(files, public, root)])
    return header + "".join(f"\n# %%\n{cell.strip()}\n" for cell in cells)


def _r_script(page: FinishedPage, public: PublicFiles, root: str) -> str:
    tabs = [code for code in page.code if code.language == "r"]
    files = {path: tab for tab in tabs for path in tab.rehearsed.files}
    setting = (
        'invisible(Sys.setlocale("LC_COLLATE", "C"))  # sort, and order levels, as on the page'
    )
    parts = [setting, *map(_as_r, tabs)]
    return _header(page, _file_needs(files, public, root)) + "".join(f"\n{p}\n" for p in parts)


def _as_r(tab: Code) -> str:
    if not tab.is_run:
        return indent(f"The page does not run this:\n{tab.code}", "# ")
    code = f"try({{\n{tab.code}\n}})" if tab.expect else tab.code
    return f'message("{DIFFERS}")\n{code}' if tab.rehearsed.download_differs else code


def _header(page: FinishedPage, needs: list[str]) -> str:
    lines = [f'The code of "{page.title}"', page.canonical_url or "", *needs]
    return "".join(f"# {' '.join(line.split())}\n" for line in lines if line)


def _file_needs(files: dict[str, Code], public: PublicFiles, root: str) -> list[str]:
    needs = []
    for path, block in sorted(files.items()):
        if address := public.addresses.get(path):
            place = f"{root}{address}" if root else f"{address} on the site"
            name = posixpath.relpath(path, block.workdir or ".")
            needs.append(f"Save {place} as {name}, from the folder where you run this.")
        else:
            needs.append(f"It reads {posixpath.basename(path)}: ask the page's author for that.")
    return needs


def _as_python(block: Code) -> str:
    """On the page, a last expression is shown, and an expected error stops nothing."""
    code, differs = block.code, block.rehearsed.download_differs
    try:
        tree = ast.parse(code)
    except SyntaxError:
        return indent(code, "# ")
    last = tree.body[-1] if tree.body else None
    if block.is_shown and isinstance(last, ast.Expr) and not code.rstrip().endswith(";"):
        code = _shown(code, last)
    if last and (differs or (block.expect and not block.expect.endswith("Warning"))):
        if re.search(r"'''|\"\"\"|\\\n", code):  # a margin would change a string of several lines
            code = ast.unparse(ast.parse(code))
        code = f"try:\n{indent(code, '    ')}\nexcept Exception as error:\n    print(repr(error))"
    return f'print("{DIFFERS}")\n{code}' if differs else code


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
