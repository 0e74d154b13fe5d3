"""Linking the first use of a term on a page to its entry in the glossary."""

import re
from dataclasses import dataclass

from snippets.site.text import parse

_UNLINKED = "a|h[1-6]|code|pre|summary|table|svg|math|form|script|style|textarea|button"
_SKIPPED = rf"<(?P<tag>{_UNLINKED})\b.*?</(?P=tag)>|<(?P<paragraph>(?:p|li|dd)\b)?[^>]*>"
# How a page introduces a term of its own.
_INTRODUCED = re.compile(r"<(?:em|strong|dt)\b[^>]*>(?:[Tt]he\s+)?([^<]+)")


@dataclass(frozen=True)
class Glossary:
    url: str = ""
    # Each wording, in lower case, with the anchor of its entry; or with "" if it is not the term.
    anchors: tuple[tuple[str, str], ...] = ()
    entries: frozenset[str] = frozenset()

    @classmethod
    def read(cls, html: str, url: str) -> "Glossary":
        """An entry is a <dt> with an id. Its `data-forms` lists the wordings to link, and its
        `data-not` the phrases in which they mean something else."""
        terms = parse(html).xpath(".//dt[@id]")
        others = [(term.get("data-not", ""), "") for term in terms]
        own = [(term.get("data-forms", term.text_content()), term.get("id")) for term in terms]
        anchors = tuple(
            (_wording(form), anchor)
            for forms, anchor in [*others, *own]
            for form in forms.split(",")
            if form.strip()
        )
        return cls(url, anchors, frozenset(anchor for _, anchor in own))

    def link_terms(self, html: str, glossary_href: str) -> str:
        """At most one link in a paragraph, and none for a term that the page introduces."""
        if not self.anchors:
            return html
        anchors = dict(self.anchors)
        # Longest first, so that "likelihood" is not found inside "maximum likelihood".
        forms = sorted(anchors, key=len, reverse=True)
        terms = "|".join(r"\s+".join(map(re.escape, form.split())) for form in forms)
        term = re.compile(rf"(?<![\w-])(?P<term>{terms})s?(?![\w-])", re.I)
        explained = {
            anchors.get(_wording(found["term"]))
            for words in _INTRODUCED.findall(html)
            if len(words.split()) <= 5 and not words.endswith((".", "?"))  # not a whole sentence
            for found in term.finditer(words)
        }
        paragraph_has_link = False

        def link(found: re.Match[str]) -> str:
            nonlocal paragraph_has_link
            paragraph_has_link &= not found["paragraph"]
            anchor = anchors.get(_wording(found["term"] or ""))
            if not anchor or anchor in explained or paragraph_has_link:
                return found[0]
            explained.add(anchor)
            paragraph_has_link = True
            return f'<a class="term" href="{glossary_href}#{anchor}">{found[0]}</a>'

        def mark(found: re.Match[str]) -> str:
            return found[0] + ' data-kind="term"' * (found[1] in self.entries)

        html = re.sub(f"{_SKIPPED}|{term.pattern}", link, html, flags=re.I | re.S)
        # The author's own links to an entry get a preview too.
        return re.sub(rf'<a [^>]*href="{re.escape(glossary_href)}#([^"]+)"', mark, html)


def _wording(text: str) -> str:
    return " ".join(text.lower().split())
