"""What a site needs in order to work from a folder, where browsers refuse to load modules."""

import re
from base64 import b64encode
from pathlib import Path


def module_as_url(path: Path) -> str:
    """A script module, with those that it imports, as one data: address."""
    source = re.sub(
        r'(?<=from ")\./[^"]+',
        lambda found: module_as_url(path.parent / found[0]),
        path.read_text("utf-8-sig"),
    )
    return f"data:text/javascript;charset=utf-8;base64,{b64encode(source.encode()).decode()}"
