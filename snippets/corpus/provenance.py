"""Where a set of counts came from."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Source:
    """A treebank file. The last five fields are `None` unless its checksum is a known one.

    Attributes:
        file: The file's name, without its folder.
        sha256: The checksum of its bytes.
        words: How many words it has, not counting ranges and empty nodes.
        sentences: How many sentences it has.
        documents: How many of its marked documents hold words.
    """

    file: str
    sha256: str
    words: int
    sentences: int
    documents: int
    title: str | None = None
    release: str | None = None
    url: str | None = None
    licence: str | None = None
    credit: str | None = None


_EWT = {
    "title": "Universal Dependencies English Web Treebank",
    "release": "2.16",
    "url": "https://github.com/UniversalDependencies/UD_English-EWT",
    "licence": "CC BY-SA 4.0",
    "credit": (
        "Natalia Silveira, Timothy Dozat, Marie-Catherine de Marneffe, Samuel Bowman, "
        "Miriam Connor, John Bauer and Christopher D. Manning. 2014. A Gold Standard Dependency "
        "Corpus for English. Proceedings of the Ninth International Conference on Language "
        "Resources and Evaluation (LREC-2014). Annotations © 2013-2021 The Board of Trustees of "
        "The Leland Stanford Junior University."
    ),
}

KNOWN_FILES = {
    "3fb78e2b55482c8ee00caa653af436c88c9e5bc9a73ce26e4ae3ddc79d2b7e7b": _EWT,  # training
    "531a54ff90d6ab12201c5a50c3e78e6ddac4de69abc4bce5d275d3cd29efe2b6": _EWT,  # development
}
