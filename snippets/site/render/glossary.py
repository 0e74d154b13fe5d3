"""Linking the first use of each term on a page to its entry in the glossary."""

import re
from dataclasses import dataclass

from snippets.site.text import parse

_SKIPPED = r"<(?P<tag>a|h[1-6]|code|pre|summary|table|svg|math|form|script)\b.*?</(?P=tag)>|<[^>]*>"


@dataclass(frozen=True)
class Glossary:
    url: str = ""
    # Each wording, in lower case, with the anchor of its entry.
    anchors: tuple[tuple[str, str], ...] = ()

    @classmethod
    def read(cls, html: str, url: str) -> "Glossary":
        """An entry is a <dt> with an id. Its `data-forms` lists the wordings to link."""
        return cls(
            url,
            tuple(
                (form.strip().lower(), term.get("id"))
                for term in parse(html).xpath(".//dt[@id]")
                for form in term.get("data-forms", term.text_content()).split(",")
                if form.strip()
            ),
        )

    def link_terms(self, html: str, glossary_href: str) -> str:
        if not self.anchors:
            return html
        anchors, linked = dict(self.anchors), set()
        # Longest first, so that "likelihood" is not found inside "maximum likelihood".
        forms = sorted(anchors, key=len, reverse=True)
        terms = "|".join(r"\s+".join(map(re.escape, form.split())) for form in forms)
        pattern = re.compile(rf"{_SKIPPED}|(?<![\w-])(?P<term>{terms})s?(?![\w-])", re.I | re.S)

        def link(found: re.Match[str]) -> str:
            anchor = anchors.get(" ".join((found["term"] or "").lower().split()))
            if not anchor or anchor in linked:
                return found[0]
            linked.add(anchor)
            return f'<a class="term" href="{glossary_href}#{anchor}">{found[0]}</a>'

        return pattern.sub(link, html)
