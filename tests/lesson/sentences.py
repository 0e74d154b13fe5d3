"""Checking that a number stands in its own sentence, and not merely somewhere on the page."""

import re
from string import Formatter

from tests.reference_values import REFERENCE


def shown(value, spec):
    """A number in the site's notation. With a leading 0 in `spec`, as code prints it."""
    if spec.startswith("0"):
        return format(value, spec[1:])
    return re.sub(r"^(−?)0(?=\.)", r"\1", format(value, spec or ",.0f").replace("-", "−"))


def fields(sentence, **values):
    """Each piece of a sentence's wording, and the number after it, by default one of R's."""
    known = REFERENCE | values
    for words, name, spec, _ in Formatter().parse(sentence):
        yield words, "" if name is None else shown(known[name], spec)


def says(lesson, page, sentence, **values):
    """Assert that the page, or a picture's description, has this sentence with these numbers."""
    text = " ".join([lesson.text(page), *lesson.article(page).xpath(".//svg/@aria-label")])
    pieces = list(fields(sentence, **values))
    wording = [r"\s*".join(map(re.escape, words.split())) for words, _ in pieces]
    number = r"\s*([−-]?(?:\d[\d,]*)?\.?\d+%?)(?![.,]?\d)\s*"
    pattern = "".join(w + number * bool(n) for w, (_, n) in zip(wording, pieces, strict=True))
    found = [match.groups() for match in re.finditer(pattern, text)]
    assert found, f"{page} has no sentence worded like: {sentence}"
    assert set(found) == {tuple(number for _, number in pieces if number)}, sentence
