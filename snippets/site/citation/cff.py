"""Reading the Citation File Format 1.2.0. Each ValueError is a sentence on what to change."""

import datetime
import re
from collections.abc import Mapping
from pathlib import Path

import yaml

from snippets._text import printable
from snippets.site.citation.record import Author, Work, one_line, safe_address

Fields = Mapping[str, object]

_DOI = re.compile(r"(?i)(?:https?://(?:dx\.)?doi\.org/|doi: ?)?(10\.[\d.]{4,}/[\w:/;.()\[\]-]+)")


class _TextLoader(yaml.BaseLoader):
    """Keeps every value but null as text: version 1.10 is not 1.1, nor is Dr No false."""


_TextLoader.add_implicit_resolver("!null", re.compile(r"(~|null|NULL)$"), list("~nN"))
_TextLoader.add_constructor("!null", lambda *_: None)


def read_work(path: Path, *, is_cited: bool = True) -> Work:
    """A work that is only credited, as an original is, may ask to be cited as it likes."""
    fields = _load(path)
    if is_cited and fields.get("preferred-citation"):
        raise ValueError(
            "`preferred-citation` names another work to cite, but each page here cites itself. "
            "Remove it, or list that work under `references`."
        )
    return Work(
        _authors(fields),
        _text(fields, "version"),
        read_date(fields, "date-released"),
        _text(fields, "title"),
        _doi(fields),
        _url(fields),
        tuple(_text({"license": name}, "license") for name in as_list(fields.get("license"))),
    )


def as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [value] if value else []


def read_author(entry: object, number: int) -> Author:
    if isinstance(entry, dict):
        if name := _text(entry, "name"):
            return Author(name)
        if family := _text(entry, "family-names"):
            parts = ("given-names", "name-particle", "name-suffix")
            return Author(family, *(_text(entry, part) for part in parts))
        # Beside a misspelt `family-names`, a given name is not the whole name.
        is_misspelt = any(
            "name" in str(key) and entry[key] for key in entry.keys() - {"given-names"}
        )
        if not is_misspelt and (name := _text(entry, "given-names") or _text(entry, "alias")):
            return Author(name)
    raise ValueError(
        f"entry {number} of `authors` has no name. Give it `family-names` and `given-names` "
        "for a person, or `name` for a group or a person with one name."
    )


def read_date(fields: Fields, name: str) -> datetime.date | None:
    if not (value := fields.get(name)):
        return None
    try:
        return datetime.datetime.fromisoformat(str(value)).date()
    except ValueError:
        raise ValueError(f'`{name}` is not a date. Write it in the form "YYYY-MM-DD".') from None


def _load(path: Path) -> Fields:
    try:
        fields = yaml.load(path.read_text(encoding="utf-8-sig"), _TextLoader)
    except OSError as error:
        raise ValueError(f"the file cannot be read ({error.strerror}).") from None
    except UnicodeDecodeError:
        raise ValueError("the file is not in UTF-8. Save it again with that encoding.") from None
    except yaml.YAMLError as error:
        raise ValueError(
            "the file is not valid YAML. Check the indentation, and put quotes round any "
            f"value that has a colon in it.\n{error}"
        ) from None
    if not isinstance(fields, dict):
        raise ValueError("the file has no fields. Add `authors`, `version` and `date-released`.")
    for slip, name in {
        "date": "date-released",
        "date_released": "date-released",
        "DOI": "doi",
    }.items():
        if slip in fields:
            raise ValueError(f"`{slip}` is no field of this format. Call it `{name}`.")
    return fields


def _text(fields: Fields, name: str) -> str:
    value = fields.get(name)
    if value is None:
        return ""
    if not isinstance(value, str) or printable(one_line(value)) != one_line(value):
        raise ValueError(f"`{name}` is not plain text. Write one visible value, in quotes.")
    return one_line(value)


def _authors(fields: Fields) -> tuple[Author, ...]:
    entries = fields.get("authors")
    if not isinstance(entries, list) or not entries:
        raise ValueError(
            "`authors` is missing or is not a list. Under it, start a line for each author "
            "with `- family-names:` for a person or `- name:` for a group."
        )
    return tuple(read_author(entry, number) for number, entry in enumerate(entries, start=1))


def _doi(fields: Fields) -> str:
    identifiers = (i for i in as_list(fields.get("identifiers")) if isinstance(i, dict))
    listed = (_text(i, "value") for i in identifiers if i.get("type") == "doi")
    if not (doi := _text(fields, "doi") or next(listed, "")):
        return ""
    if found := _DOI.fullmatch(doi):
        return found[1]
    raise ValueError(f'"{doi}" is not a DOI, which starts with "10.", some digits and a slash.')


def _url(fields: Fields) -> str:
    url = _text(fields, "url")
    if url and not re.fullmatch(r"(https?|s?ftp)://.+", url):
        raise ValueError('`url` is not a whole address. Start it with "https://".')
    return safe_address(url)
