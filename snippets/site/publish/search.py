"""The index for Material's search, made from each page's clean text."""

import json
from collections.abc import Iterable
from html import escape

from snippets.site.sheet import Sheet

_SETTINGS = {
    "lang": ["en"],
    "separator": r"[\s\-,:;!?=\[\]()\"“”/]+|\.(?!\d)|&[lg]t;",
    "pipeline": ["stopWordFilter"],
    "fields": {"title": {"boost": 1e3}, "text": {"boost": 1.0}, "tags": {"boost": 1e6}},
}


def search_index(sheets: Iterable[Sheet]) -> str:
    entries = []
    for sheet in sheets:
        options = sheet.document.meta.get("search") or {}
        for place, section in enumerate(() if options.get("exclude") else sheet.survey.sections):
            entry = {
                "location": f"{sheet.url}#{section.anchor}" if place else sheet.url,
                "title": section.title or escape(sheet.title),
                "text": section.text,
            }
            entries.append(entry | ({"boost": options["boost"]} if "boost" in options else {}))
    index = {"config": _SETTINGS, "docs": entries}
    return json.dumps(index, ensure_ascii=False, separators=(",", ":"))
