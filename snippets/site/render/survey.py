"""What the rest of the site needs to know of a finished page: anchors, links and glyphs."""

import re
from dataclasses import dataclass, field

from snippets.site.text import parse


@dataclass
class Survey:
    anchors: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    glyphs: set[str] = field(default_factory=set)


def survey(html: str) -> Survey:
    # A plot's insides are most of a page, and hold nothing of interest.
    root = parse(re.sub(r'(?s)<svg class="plot".*?</svg>', "", html))
    return Survey(
        anchors=[str(name) for name in root.xpath(".//@id | .//a/@name")],
        links=[str(link) for link in root.xpath(".//a/@href | .//@src")],
        glyphs=set("".join(root.xpath(".//math//text()"))),
    )
