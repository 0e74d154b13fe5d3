"""The record as a reference in each style, as HTML.

There is only one kind of item, so each style is a few lines. The tests hold them to the official
CSL files, which take a tenth of a second to load.
"""

from datetime import date
from html import escape

from snippets.site.citation import typography
from snippets.site.citation.formats import around_address
from snippets.site.citation.record import Author, Record, listed

_UNKNOWN_ADDRESS = "[address of this page]"
_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)


def styled(record: Record) -> dict[str, str]:
    """The reference in each style, by the style's name, with the address in ``span.address``."""
    address = f'<span class="address">{_html(record.url or _UNKNOWN_ADDRESS)}</span>'
    credits = [
        f"(Adapted from <i>{_html(work.title)}</i>{_ended(work.byline)})"
        for work in record.release.originals
    ]
    # A DOI names the whole site, so the page's address stays beside it.
    doi = _ended(record.release.doi_url)
    parts = {
        "APA 7": [*_apa(record), doi, address],
        "Unified": [*_unified(record), doi, f"{address}."],
        "Chicago": [*_chicago(record), doi, f"{address}."],
        "MLA": [*_mla(record), _ended(record.release.doi_url, ","), f"{address}."],
    }
    references = {name: " ".join(filter(None, [*texts, *credits])) for name, texts in parts.items()}
    before, after = around_address(record)["citation.bib"]
    return references | {"BibTeX": _html(before) + address + _html(after.rstrip())}


def _apa(record: Record) -> list[str]:
    release, day = record.release, record.release.date
    names = [_inverted(a, typography.initials(a.given)) for a in release.authors]
    authors = listed([*names[:19], names[-1]], ", … ") if names[20:] else listed(names, ", & ")
    site = _italic(record.site)
    if release.version:
        site = f"{_italic(record.site, '')} (Version {_html(release.version)})."
    work = [_ended(record.title), f"In {site}"] if record.container else [site]
    return _dated(authors, f"({day.year}, {_month_and_day(day)})." if day else "(n.d.).", work)


def _unified(record: Record) -> list[str]:
    names = _first_inverted(record.release.authors, demote_particle=True)
    authors = f"{', '.join(names[:7])}, et al." if names[10:] else listed(names, " & ")
    site = _italic(record.site)
    work = [_ended(record.title), f"In {site}"] if record.container else [site]
    return _dated(authors, _year(record), [*work, _version(record)])


def _chicago(record: Record) -> list[str]:
    names = _first_inverted(record.release.authors, demote_particle=True)
    authors = f"{', '.join(names[:3])}, et al." if names[6:] else listed(names, ", and ")
    site, day = _cased(record.site, record), record.release.date
    if not record.container:
        return _dated(authors, _year(record), [_italic(site), _version(record)])
    # With no author, the site stands in that place.
    source = [_ended(site, "," if day else ".")] if authors else []
    source += [f"{_month_and_day(day)}."] if day else []
    return _dated(authors or site, _year(record), [_quoted(record), _version(record), *source])


def _mla(record: Record) -> list[str]:
    release, day = record.release, record.release.date
    names = _first_inverted(release.authors, demote_particle=False)
    authors = f"{names[0]}, et al." if names[2:] else listed(names, ", and ")
    site = _cased(record.site, record)
    if record.container:
        work = [_quoted(record), _italic(site, ","), _version(record, "version", ",")]
    else:
        work = [_italic(site), _version(record, "Version", ",")]
    return [_ended(authors), *work, f"{day.day} {_short_month(day)} {day.year}," if day else ""]


def _dated(authors: str, when: str, work: list[str]) -> list[str]:
    """The date comes second: after the authors, or after the title if there are none."""
    return [_ended(authors), when, *work] if authors else [work[0], when, *work[1:]]


def _inverted(author: Author, given: str) -> str:
    return ", ".join(filter(None, [author.surname, given, author.suffix]))


def _first_inverted(authors: tuple[Author, ...], *, demote_particle: bool) -> list[str]:
    if not authors:
        return []
    first, *others = authors
    if demote_particle and first.given:
        first = Author(first.family, f"{first.given} {first.particle}".strip(), "", first.suffix)
    return [_inverted(first, first.given), *(author.full_name for author in others)]


def _year(record: Record) -> str:
    return f"{record.release.date.year}." if record.release.date else "n.d."


def _month_and_day(day: date) -> str:
    return f"{_MONTHS[day.month - 1]} {day.day}"


def _short_month(day: date) -> str:
    month = _MONTHS[day.month - 1]
    return month if len(month) <= 4 else "Sept." if day.month == 9 else f"{month[:3]}."


def _version(record: Record, word: str = "Version", mark: str = ".") -> str:
    return record.release.version and _ended(f"{word} {record.release.version}", mark)


def _cased(title: str, record: Record) -> str:
    return typography.title_case(title) if record.language.lower().startswith("en") else title


def _quoted(record: Record) -> str:
    title = typography.punctuated(_cased(record.title, record), ".")
    return f"“{_html(typography.nested(title))}”"


def _italic(text: str, mark: str = ".") -> str:
    ended = typography.punctuated(text, mark)
    if ended == text + mark:
        return f"<i>{_html(text)}</i>{mark}"  # the mark is not part of the title
    return f"<i>{_html(ended)}</i>"


def _ended(text: str, mark: str = ".") -> str:
    return text and _html(typography.punctuated(text, mark))


def _html(text: str) -> str:
    return escape(text, quote=False)
