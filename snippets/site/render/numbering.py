"""Numbers for equations, figures, tables and exercises that are unambiguous across the site."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import count

from mkdocs.utils import get_relative_url

from snippets.site.pages import Item
from snippets.site.problems import Mistake, suggestion
from snippets.site.read.stash import Reference
from snippets.site.render.context import Label


def page_numbers(stated: dict[str, str], needing: Iterable[str]) -> dict[str, str]:
    """A page that needs a number and states none takes the next that is free."""
    free = (str(n) for n in count(1) if str(n) not in stated.values())
    return stated | {url: next(free) for url in needing if url not in stated}


def check_page_number(number: str, taken: Iterable[str]) -> str:
    """What is wrong with a stated page number, if anything."""
    if not re.fullmatch(r"\w+", number):
        return f'a page\'s number is digits or letters, not "{number}"'
    return f"another page has the number {number} too" if number in taken else ""


def number_items(url: str, page_number: str, labels: list[Label]) -> list[Item]:
    seen: Counter[str] = Counter()
    items = []
    for label in labels:
        seen[label.kind] += 1
        items.append(Item(url, label.name, label.kind, f"{page_number}.{seen[label.kind]}"))
    return items


def link(reference: Reference, url: str, items: dict[str, list[Item]]) -> str:
    """The HTML for a reference on the page at `url`. That page's own labels come first."""
    found = items.get(reference.label, [])
    found = [item for item in found if item.url == url][:1] or found
    if not found:
        hint = suggestion(reference.label, items)
        raise Mistake(reference, f'nothing has the label "{reference.label}".{hint}')
    if len(found) > 1:
        pages = " and ".join(f"/{item.url}" for item in found)
        raise Mistake(reference, f'the label "{reference.label}" is on {pages}; rename one')
    item = found[0]
    text = {
        "ref": item.number,
        "eqref": f"({item.number})",
        "cref": f"{item.kind}\u00a0{item.number}",
        "Cref": f"{item.kind.title()}\u00a0{item.number}",
    }[reference.command]
    if not reference.is_link:
        return text
    page = "" if item.url == url else get_relative_url(item.url or "./", url or "./")
    return f'<a href="{page}#{item.label}" data-kind="{item.kind}">{text}</a>'
