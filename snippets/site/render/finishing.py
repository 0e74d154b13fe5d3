"""The last step for a page, which needs the whole site's labels and terms."""

from dataclasses import dataclass, field
from html import escape

from mkdocs.structure.files import Files
from mkdocs.structure.toc import get_toc
from mkdocs.utils import get_relative_url

from snippets.site.draft import Draft
from snippets.site.pages import FinishedPage, Item
from snippets.site.problems import Mistake
from snippets.site.render import numbering, references
from snippets.site.render.glossary import Glossary
from snippets.site.render.mathml import keep_punctuation
from snippets.site.text import plain_text, without_comments


@dataclass
class Targets:
    """What any page may refer to: the numbered items, by label, and the glossary's terms."""

    items: dict[str, list[Item]] = field(default_factory=dict)
    glossary: Glossary = field(default_factory=Glossary)


def gather(drafts: list[Draft]) -> Targets:
    """Number the items of these pages, which are all the site's, in order."""
    stated: dict[str, str] = {}
    labels = {draft.page.url: draft.rendered.labels if draft.rendered else [] for draft in drafts}
    for draft in (draft for draft in drafts if draft.number):
        if cause := numbering.check_page_number(draft.number, stated.values()):
            draft.mistakes.append(Mistake("number:", cause))
        stated[draft.page.url] = draft.number
    numbers = numbering.page_numbers(stated, (url for url in labels if labels[url]))
    targets = Targets()
    for draft in drafts:
        url = draft.page.url
        draft.items = numbering.number_items(url, numbers.get(url, ""), labels[url])
        for item in draft.items:
            targets.items.setdefault(item.label, []).append(item)
        if draft.meta.get("glossary") and draft.rendered:
            targets.glossary = Glossary.read(draft.rendered.html, url)
    return targets


def finish(draft: Draft, targets: Targets, files: Files) -> None:
    page, rendered, meta, glossary = draft.page, draft.rendered, draft.meta, targets.glossary
    assert rendered
    draft.late_mistakes = []

    def resolved(html: str) -> str:
        return references.resolve(html, rendered, page.url, targets.items, draft.late_mistakes)

    html = rendered.html
    if page.url != glossary.url and meta.get("terms", True):
        html = glossary.link_terms(html, get_relative_url(glossary.url, page.url or "./"))
    if draft.source.is_notebook:
        html = references.beside_notebook(html, lambda path: draft.address_of(path, files))
    page.content = html = keep_punctuation(without_comments(resolved(html)))
    page.toc = get_toc(references.contents(rendered, resolved))
    heading = next((entry.title for entry in page.toc if entry.level == 1), None)
    title = meta.get("title") or plain_text(heading or escape(page.file.name.title()))
    # Themes write these into the page as they are.
    page.meta = meta | {"title": escape(title)}
    if "description" in meta:
        page.meta["description"] = escape(str(meta["description"]))
    draft.finished = FinishedPage(
        source=page.file.src_uri,
        path=page.file.dest_uri,
        url=page.url,
        canonical_url=page.canonical_url,
        folder=draft.folder,
        files_url=draft.files_url,
        is_home=page.is_homepage,
        is_notebook=draft.source.is_notebook,
        title=title,
        number=draft.number,
        meta=meta,
        html=html,
        has_math="<math" in html,
        items=draft.items,
        code=rendered.code,
        explorers=rendered.explorers,
        files=rendered.files,
    )
