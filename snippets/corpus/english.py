"""Telling an English treebank from one whose words only look like English pronouns."""

from snippets.corpus.reader import FORM, UPOS, CorpusError

# Common in every kind of English, and in no other language. "In", "was" and "me" would not do.
_WORDS = frozenset(
    {"the", "and", "that", "this", "with", "from", "what", "you", "it", "she", "they", "them"}
)
# Elsewhere these are adverbs, articles and verbs, as German "her", Italian "i" and Spanish "he".
_PRONOUNS = frozenset({"i", "he", "him", "her", "us"})
_LEAST_SHARE = 0.03  # each genre of the English Web Treebank has over three times as much


def is_typical(word: list[str]) -> bool:
    form = word[FORM].lower()
    return form in _WORDS or (form in _PRONOUNS and word[UPOS] == "PRON")


def check(name: str, typical: int, words: int) -> None:
    """Refuse a file in which too few of the words are typical of English."""
    if typical < _LEAST_SHARE * words:
        raise CorpusError(
            f"{name} does not look like English: only {typical:,} of its {words:,} words are "
            'among the commonest English ones, such as "the", "and" and "you". The lesson needs '
            "an English treebank. For another language, use `snippets fit`."
        )
