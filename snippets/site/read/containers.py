"""The lines that open, divide and close a container: `::: kind`, `Name:` and `:::`."""

import re
from collections.abc import Callable

from snippets.site.problems import suggestion
from snippets.site.read.inline import LABEL
from snippets.site.read.stash import UNDISGUISE, Boundary, Entry, Fault

# In an exercise that has an "Answer:" or a "Right:", these are ordinary words.
WRITTEN_FIELDS = ("Starter", "Check", "Within", "Model")
FIELDS = {
    "figure": ("Alt", "Caption", "Explorer"),
    "table": ("Caption",),
    "exercise": ("Answer", "Right", "Wrong", "Because", "Solution", "Hint", *WRITTEN_FIELDS),
    "if": (),
}
_DEEPEST = 50
_LINE = re.compile(
    r"(?P<margin>[ >]*(?P<bullet>(?:[-*+:]|\d+\.) +(?=:::))?)"
    r"(?::::+ *(?P<kind>if(?=\()|\S*) *(?P<argument>.*)|(?P<name>[A-Z][a-z]+): *(?P<rest>.*))"
)
# Words that no other tool's container is likely to have, where ours was meant.
_NEARLY_OURS = {
    *("else", "elif", "elseif", "endif", *FIELDS),
    *(name.lower() for name in FIELDS["exercise"] if name != "Hint"),
}


def mark_boundaries(lines: list[str], hold: Callable[[Entry], str]) -> list[str]:
    """Mark what may be a boundary. Markdown has yet to say which of these are only quoted."""
    marked = list(lines)
    opened: list[str] = []  # with "" for a container of some other tool
    is_ours = False
    for index, line in enumerate(lines):
        if not (found := _LINE.fullmatch(line)):
            continue
        margin, kind, name = found["margin"], found["kind"], found["name"]
        typed, rest = line.removeprefix(margin), ""
        entry: Entry | None = None
        if name:
            innermost = next((box for box in reversed(opened) if box != "if"), "")
            if name in FIELDS.get(innermost, ()):
                rest = "" if name == "Explorer" else found["rest"]
                entry = Boundary(typed.removesuffix(rest), name, found["rest"])
        elif len(opened) > _DEEPEST and is_ours:
            marked[index] = margin + hold(Fault(typed, f"over {_DEEPEST} containers are open here"))
            break
        elif found["bullet"]:
            if kind in FIELDS:
                entry = Fault(typed, f'"::: {kind}" must start a line of its own')
        elif kind in FIELDS or (kind == "else" and is_ours):
            entry, is_ours = _opening(typed, kind, found["argument"].strip()), True
            opened += [kind] * (kind != "else")
        elif kind:
            hint = suggestion(kind.lower(), [*FIELDS, "else"], cutoff=0.8)
            is_inside_ours = any(opened) and "." not in kind
            if kind.lower() in _NEARLY_OURS or is_inside_ours or (hint and found["argument"]):
                hint = ' Put a second "::: if" inside "::: else".' if kind == "elif" else hint
                entry = Fault(typed, f'unknown container "{kind}".{hint}')
            else:
                opened += [""] * ("." not in kind)  # mkdocstrings' lines are not closed
        elif opened.pop() if opened else is_ours:
            entry = Boundary(typed, "")
        if isinstance(entry, Boundary):
            entry.index = index - len(lines)
        if entry:
            marked[index] = margin + hold(entry) + rest
    return marked


def _opening(typed: str, kind: str, argument: str) -> Entry:
    if kind == "else" and argument:
        return Fault(typed, '"::: else" takes no condition; put a "::: if" inside it')
    if kind not in ("if", "else") and not re.fullmatch(LABEL, argument):
        return Fault(typed, f'"::: {kind}" needs a one-word label, such as {kind}-curve')
    return Boundary(typed, kind, argument.translate(UNDISGUISE))
