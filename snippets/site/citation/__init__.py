"""Citations for a page: one record feeds the styles, the downloads and the ``<head>`` tags."""

from snippets.site.citation.formats import around_address, files, head_tags
from snippets.site.citation.record import Author, Record, Release, Work
from snippets.site.citation.styles import styled

__all__ = [
    "Author",
    "Record",
    "Release",
    "Work",
    "around_address",
    "files",
    "head_tags",
    "styled",
]
