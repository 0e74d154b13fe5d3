"""Made-up treebanks, and the way to the real one."""

from pathlib import Path

import pytest

_EWT = Path(__file__).parents[2] / "shared" / "data" / "ud-english-ewt"
TRAIN, DEV = _EWT / "en_ewt-ud-train.conllu", _EWT / "en_ewt-ud-dev.conllu"

STUDIES = _EWT.with_name("studies")

needs_studies = pytest.mark.skipif(not STUDIES.exists(), reason="no studies in ../shared/data")
needs_ewt = pytest.mark.skipif(
    not (TRAIN.exists() and DEV.exists()), reason="the treebank is not in ../shared/data"
)


def word(id, form, upos="PRON", feats="_", relation="obj", lemma=None):
    return f"{id}\t{form}\t{lemma or form.lower()}\t{upos}\t_\t{feats}\t0\t{relation}\t_\t_\n"


def write(folder, content, name="made-up.conllu"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


# The labels are 0 1 | (none) | 0 1 1 | 1, with a range and an empty node that must not count.
ENGLISH = "".join(
    [
        "# newdoc id = weblog-otters\n# text = She sketched them\n",
        word(1, "She", feats="Case=Nom", relation="nsubj"),
        word(2, "sketched", "VERB", relation="root"),
        word(3, "them", feats="Case=Acc|Number=Plur", lemma="they"),
        "\n",
        word(1, "Splash", "INTJ", relation="root"),
        "\n# newdoc id = email-kites\n",
        word("1-2", "it", "_", relation="_"),
        word(1, "You", feats="Case=Nom", relation="nsubj"),
        word(2, "flew", "VERB", relation="root"),
        word("2.1", "me", feats="Case=Acc", relation="_"),
        word(3, "it", feats="Case=Acc,Dat"),
        word(4, "US", "PROPN", relation="obl"),
        "\n",
        word(1, "It", feats="Number[psor]=Sing", relation="nsubj:pass"),
        word(2, "got # tangled", "VERB", relation="root"),
        "\n",
    ]
)
UNMARKED = "".join(line for line in ENGLISH.splitlines(True) if not line.startswith("#"))
