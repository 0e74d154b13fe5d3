"""Zip files that depend on nothing but their contents."""

import io
from collections.abc import Mapping
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo


def zipped(files: Mapping[str, bytes]) -> bytes:
    """With no dates in it, so that the same files give the same bytes."""
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        for name, data in files.items():
            entry = ZipInfo(name)
            entry.external_attr = 0o644 << 16  # or only its owner could read it once unzipped
            archive.writestr(entry, data, ZIP_DEFLATED)
    return content.getvalue()
