"""Text from a user's file: compared as a reader would, and shown without letting it act."""

import re
import unicodedata

# Control codes, line separators, direction overrides and what XML forbids. Joiners are spelling.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    r"""`text` with each control character spelt out.

    Examples:
        >>> print(printable("\x1b[2Jmir"))
        \x1b[2Jmir
    """
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def lower(text: str) -> str:
    """`text` in lower case. Python's own method gives Turkish İ a second dot.

    Examples:
        >>> lower("İşin") == "işin"
        True
    """
    return unicodedata.normalize("NFC", text).replace("İ", "i").lower()
