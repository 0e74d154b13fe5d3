"""The lesson's rule for English: which words are tokens, and which of those are accusative."""

FORMS = ("i", "me", "you", "he", "him", "she", "her", "it", "we", "us", "they", "them")
"""A word is a token if its lower-cased form is one of these, whatever its part of speech."""

OBJECT_FORMS = ("me", "him", "her", "us", "them")
SHARED_FORMS = ("you", "it")

NO_RELATIONS = (
    "the heuristic needs dependency relations to label 'you' and 'it', "
    "but the DEPREL column is _ for every token."
)


def label(form: str, relation: str) -> int:
    """1 for *me, him, her, us, them*, and for *you* and *it* unless the relation is `nsubj`.

    Examples:
        >>> label("Them", "obj"), label("you", "nsubj"), label("it", "nsubj:pass")
        (1, 0, 1)
    """
    lowered = form.lower()
    if lowered not in FORMS:
        raise ValueError(f"{form!r} has no label, because it is not one of {', '.join(FORMS)}.")
    return int(lowered in OBJECT_FORMS or (lowered in SHARED_FORMS and relation != "nsubj"))
