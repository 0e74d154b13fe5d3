"""What each statement of a block reads, binds and changes, as far as its text shows."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field

_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_ALWAYS_BINDS = (ast.Assign, ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
# Calls that change how later code behaves, though they name none of its variables.
_SETTINGS = {"seed", "set_printoptions", "seterr", "chdir", "filterwarnings", "simplefilter"}


@dataclass(eq=False)
class Statement:
    node: ast.stmt
    reads: set[str] = field(default_factory=set)
    reads_later: set[str] = field(default_factory=set)  # when a function of it is called
    binds: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)  # xs[0] = 1, or xs.append(1)
    may_change: set[str] = field(default_factory=set)  # x = rng.random(), or shuffle(xs)
    changes_later: set[str] = field(default_factory=set)  # "*" stands for its arguments
    aliases: set[str] = field(default_factory=set)  # x = y, or a view such as x = y[:2]
    globals: set[str] = field(default_factory=set)
    imports: set[str] = field(default_factory=set)
    texts: set[str] = field(default_factory=set)  # any of which may name a file
    is_setting: bool = False

    @property
    def replaces(self) -> set[str]:
        """The names whose earlier values are surely gone."""
        return self.binds if isinstance(self.node, _ALWAYS_BINDS) else set()

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)


def statements(code: str | bytes) -> list[Statement]:
    """The block's top-level statements, with one name to each import."""
    found = []
    for node in ast.parse(code).body:
        for part in _apart(node):
            found.append(statement := Statement(part))
            _visit(part, statement)
    return found


def _apart(node: ast.stmt) -> Iterator[ast.stmt]:
    if isinstance(node, ast.Import):
        yield from (ast.Import([name]) for name in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield from (ast.ImportFrom(node.module, [name], node.level) for name in node.names)
    else:
        yield node


def _visit(node: ast.AST, found: Statement) -> None:
    if isinstance(node, _SCOPES + _COMPREHENSIONS):
        _visit_scope(node, found)
        return
    match node:
        case ast.Name(name, ast.Load()):
            found.reads.add(name)
        case ast.AugAssign(ast.Name(name)) | ast.Name(name, ast.Del()):
            found.reads.add(name)
            found.changes.add(name)
        case ast.Name(name) | ast.arg(name) | ast.ClassDef(name):
            found.binds.add(name)
        case ast.Assign(targets, value) if _owner(value):
            found.aliases |= _owner(value).union(*map(_owner, targets))
        case ast.Global(declared):
            found.globals.update(declared)
        case ast.Constant(str(text)):
            found.texts.add(text)
        case ast.Import(names):
            found.imports |= {alias.name for alias in names}
            found.binds |= {alias.asname or alias.name.partition(".")[0] for alias in names}
        case ast.ImportFrom(module, names, level):
            found.imports |= set() if level else {f"{module}.{alias.name}" for alias in names}
            found.binds |= {alias.asname or alias.name for alias in names}
            found.is_setting |= "*" in found.binds
        case (
            ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store() | ast.Del())
        ):
            found.changes |= _owner(node)
            found.is_setting |= _is_in(node, "environ")
        case ast.Expr(ast.Call(ast.Name("print"))):
            pass
        case ast.Expr(ast.Call(function, arguments)):
            found.changes |= _owner(function) if isinstance(function, ast.Attribute) else set()
            found.may_change.update(*map(_owner, [function, *arguments]))
            found.is_setting |= any(_is_in(function, name) for name in (*_SETTINGS, "path"))
        case ast.Call(ast.Attribute() as method):
            found.may_change |= _owner(method)
    for child in ast.iter_child_nodes(node):
        _visit(child, found)


def _visit_scope(node: ast.AST, found: Statement) -> None:
    inner = Statement(found.node)
    for child in ast.iter_child_nodes(node):
        _visit(child, inner)
    local = inner.binds - inner.globals
    outer = (inner.reads | inner.reads_later) - local
    changed = inner.changes | inner.may_change | inner.changes_later | inner.globals
    # These are evaluated outside, as in `lambda k=k: k` and `[x for x in x]`.
    if isinstance(node, _SCOPES):
        found.reads_later |= outer
        found.changes_later |= {"*" if name in local else name for name in changed}
        outside = [*node.args.defaults, *filter(None, node.args.kw_defaults)]
        found.binds |= set() if isinstance(node, ast.Lambda) else {node.name}
    else:
        assert isinstance(node, _COMPREHENSIONS)
        found.may_change |= changed - local
        outside = [node.generators[0].iter]
    for expression in outside:
        _visit(expression, found)
    found.reads |= outer
    found.imports |= inner.imports
    found.texts |= inner.texts


def _owner(node: ast.expr) -> set[str]:
    """The `a` of `a.b[0].c`, if there is one."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return {node.id} if isinstance(node, ast.Name) else set()


def _is_in(node: ast.expr, word: str) -> bool:
    """Whether a dotted name has this part."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        if isinstance(node, ast.Attribute) and node.attr == word:
            return True
        node = node.value
    return isinstance(node, ast.Name) and node.id == word and word in _SETTINGS
