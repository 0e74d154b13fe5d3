"""Citations for a page: one record feeds the styles, the downloads and the ``<head>`` tags."""

from snippets.site.citation.formats import files, head_tags
from snippets.site.citation.record import Author, Record, Release
from snippets.site.citation.release_file import read_release
from snippets.site.citation.styles import styled

__all__ = ["Author", "Record", "Release", "files", "head_tags", "read_release", "styled"]
