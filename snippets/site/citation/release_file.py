"""Read the authors, version and date from CITATION.cff."""

import datetime
from pathlib import Path

import yaml

from snippets.site.citation.record import Author, Release, one_line


def read_release(path: Path) -> Release:
    """Read a CITATION.cff, or raise ValueError with a sentence that says what to change."""
    try:
        fields = _load(path)
        return Release(_authors(fields), _version(fields), _date(fields))
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _load(path: Path) -> dict[str, object]:
    try:
        # BaseLoader keeps every value as text: version 1.10 is not 1.1, nor is "No" False.
        fields = yaml.load(path.read_text(encoding="utf-8-sig"), yaml.BaseLoader)
    except UnicodeDecodeError:
        raise ValueError("the file is not in UTF-8. Save it again with that encoding.") from None
    except yaml.YAMLError as error:
        raise ValueError(
            "the file is not valid YAML. Check the indentation, and put quotes round any "
            f"value that has a colon in it.\n{error}"
        ) from None
    if not isinstance(fields, dict):
        raise ValueError("the file has no fields. Add `authors`, `version` and `date-released`.")
    return fields


def _text(fields: dict[str, object], name: str) -> str:
    value = fields.get(name, "")
    if not isinstance(value, str) or not one_line(value).isprintable():
        raise ValueError(f"`{name}` is not plain text. Write one visible value, in quotes.")
    return one_line(value)


def _authors(fields: dict[str, object]) -> tuple[Author, ...]:
    entries = fields.get("authors")
    if not isinstance(entries, list) or not entries:
        raise ValueError(
            "`authors` is missing or is not a list. Under it, start a line for each author "
            "with `- family-names:` for a person or `- name:` for a group."
        )
    return tuple(_author(entry, number) for number, entry in enumerate(entries, start=1))


def _author(entry: object, number: int) -> Author:
    if isinstance(entry, dict):
        if name := _text(entry, "name"):
            return Author(name)
        if family := _text(entry, "family-names"):
            parts = ("given-names", "name-particle", "name-suffix")
            return Author(family, *(_text(entry, part) for part in parts))
    raise ValueError(
        f"entry {number} of `authors` has no name. Give it `family-names` and `given-names` "
        "for a person, or `name` for a group or a person with one name."
    )


def _version(fields: dict[str, object]) -> str:
    if version := _text(fields, "version"):
        return version
    raise ValueError('`version` is missing. Add a line such as `version: "1.0.0"`.')


def _date(fields: dict[str, object]) -> datetime.date:
    try:
        return datetime.date.fromisoformat(_text(fields, "date-released"))
    except ValueError:
        raise ValueError(
            '`date-released` is missing or is not a date. Write it in the form "YYYY-MM-DD".'
        ) from None
