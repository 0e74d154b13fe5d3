"""This installation, packed as a wheel again.

The package is on no index, and a path on the instructor's computer is no use to the one that
publishes her course. So the course carries the very builder that she previews it with.
"""

import csv
import hashlib
import io
from base64 import urlsafe_b64encode
from importlib.metadata import distribution

from snippets._files.archive import zipped

_METADATA = frozenset({"METADATA", "WHEEL", "entry_points.txt", "licenses"})


def installed_wheel(package: dict[str, bytes]) -> tuple[str, bytes]:
    """The name and the bytes of a wheel with these files and the installed metadata."""
    installed = distribution("mle-lesson")
    stem = f"mle_lesson-{installed.version}"
    files = package | {
        path.as_posix(): path.read_binary()
        for path in sorted(installed.files or ())
        if path.parts[0] == f"{stem}.dist-info" and path.parts[1] in _METADATA
    }
    record, record_name = io.StringIO(), f"{stem}.dist-info/RECORD"
    rows = [(name, _checksum(content), len(content)) for name, content in files.items()]
    csv.writer(record).writerows([*rows, (record_name, "", "")])
    return f"{stem}-py3-none-any.whl", zipped(files | {record_name: record.getvalue().encode()})


def _checksum(content: bytes) -> str:
    return "sha256=" + urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
