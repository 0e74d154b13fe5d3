"""The record as reference managers read it: BibTeX, RIS, CSL JSON and ``<meta>`` tags."""

import json
import re
from dataclasses import replace
from html import escape

from snippets.site.citation import bibtex
from snippets.site.citation.record import Author, Record


def files(record: Record) -> dict[str, str]:
    """The text of each download, by file name. Save them as UTF-8."""
    return {
        "citation.bib": bibtex.entry(record) + "\n",
        "citation.ris": _ris(record),
        "citation.json": json.dumps([csl_item(record)], ensure_ascii=False, indent=2) + "\n",
    }


def around_address(record: Record) -> dict[str, tuple[str, str]]:
    """Each download's text before and after the address, for the page to put in another."""
    # No users' text follows the address, so the last "URL" is this one.
    parts = {
        name: text.rpartition("URL") for name, text in files(replace(record, url="URL")).items()
    }
    return {name: (before, after) for name, (before, _, after) in parts.items()}


def head_tags(record: Record) -> str:
    """The ``<meta>`` tags from which Zotero saves a web page."""
    release = record.release
    authors = [_inverted(author) for author in release.authors]
    if len(authors) == 1 and re.match(r"[^,]+ [^,]+, [^,]+ ", authors[0]):
        authors[0] += ";"  # or Zotero reads a lone "van der Berg, Ann Marie" as two people
    tags = [
        ("name", "citation_title", record.title),
        *(("name", "citation_author", author) for author in authors),
        ("name", "citation_publication_date", release.date and release.date.isoformat()),
        ("name", "citation_doi", release.doi),
        ("name", "citation_public_url", record.url),
        ("name", "citation_language", record.language),
        # Without these two, Zotero saves a journal article.
        ("property", "og:type", "website"),
        ("property", "og:site_name", record.site),
    ]
    return "\n".join(
        f'<meta {attribute}="{name}" content="{escape(content)}">'
        for attribute, name, content in tags
        if content
    )


def csl_item(record: Record) -> dict[str, object]:
    """The record in the data model of the Citation Style Language."""
    release, date = record.release, record.release.date
    item = {
        "id": bibtex.key(record),
        "type": "webpage",
        "title": record.title,
        "container-title": record.container,
        "author": [_csl_name(author) for author in release.authors],
        "issued": date and {"date-parts": [[date.year, date.month, date.day]]},
        "version": release.version,
        "note": ". ".join(release.notes),
        "language": record.language,
        "DOI": release.doi,
        "URL": record.url,
    }
    return {name: value for name, value in item.items() if value}


def _csl_name(author: Author) -> dict[str, str]:
    if author.is_single_name:
        return {"literal": author.family}
    parts = {
        "family": author.family,
        "given": author.given,
        "non-dropping-particle": author.particle,
        "suffix": author.suffix,
    }
    return {name: value for name, value in parts.items() if value}


def _ris(record: Record) -> str:
    release = record.release
    fields = [
        ("TY", "ELEC"),
        *(("AU", _inverted(author)) for author in release.authors),
        ("TI", record.title),
        ("T2", record.container),
        ("PY", release.date and str(release.date.year)),
        ("DA", release.date and release.date.strftime("%Y/%m/%d/")),
        ("ET", release.version),
        ("N1", ". ".join(release.notes)),
        ("LA", record.language),
        ("DO", release.doi),
        ("UR", record.url),
    ]
    return "".join(f"{tag}  - {value}\n" for tag, value in fields if value) + "ER  - \n"


def _inverted(author: Author) -> str:
    """Surname first. A single name keeps the comma, or its last word becomes a surname."""
    name = f"{author.surname}, {author.given}".strip()
    return f"{name}, {author.suffix}" if author.suffix else name
