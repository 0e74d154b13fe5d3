from xml.etree import ElementTree

import numpy as np
import pytest
from scipy import stats

from snippets.figures import fit as figures
from snippets.fit import Feature, fit_counts, fit_files
from tests.treebanks import word, write


def fit_forms(tmp_path, forms):
    text = "".join(word(1, form, feats="Case=Acc") for form in forms)
    return fit_files(write(tmp_path, text), Feature("PRON", "Case=Acc"), by="form")


@pytest.mark.parametrize("k", [0, 3, 10])
def test_the_curve_is_the_log_likelihood_with_the_estimate_marked(k):
    curve, marker = figures.draw(fit_counts(k, 10)).axes[0].lines
    pi, heights = curve.get_data()
    labels = np.array([[1]] * k + [[0]] * (10 - k))
    assert heights == pytest.approx(stats.bernoulli.logpmf(labels, pi).sum(axis=0))
    assert marker.get_xdata()[0] == k / 10


@pytest.mark.parametrize(
    ("name", "start"), [("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF"), ("a.svg", b"<?xml")]
)
def test_each_format_is_written_the_same_every_time(tmp_path, name, start):
    figures.save(fit_counts(3, 10), tmp_path / name)
    first = (tmp_path / name).read_bytes()
    figures.save(fit_counts(3, 10), tmp_path / name)
    assert first.startswith(start)
    assert (tmp_path / name).read_bytes() == first


def test_forms_stay_text(tmp_path):
    figures.save(fit_forms(tmp_path, [r"$\nope$", "<b>&", "a\x01"]), tmp_path / "a.svg")
    texts = set(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())
    assert {r"$\nope$", "<b>&", r"a\x01"} <= texts


def test_a_long_list_is_cut_and_says_so(tmp_path):
    figure = figures.draw(fit_forms(tmp_path, map(str, range(45))))
    assert len(figure.axes[0].get_yticks()) == 30
    assert "the first 30 of 45" in " ".join(figure.axes[0].get_title().split())
