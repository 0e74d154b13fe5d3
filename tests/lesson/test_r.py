"""The R that each page shows runs as pasted, and agrees with the Python beside it."""

import re
import shutil
import subprocess
from collections import defaultdict

import matplotlib.pyplot as plt
import numpy as np
import pytest

from tests.building import LESSON_PAGES

REPORT = """
for (.name in ls()) if (is.numeric(get(.name)) || is.logical(get(.name)))
  cat("\\n@@", STEP, .name, sprintf("%.17g", as.numeric(get(.name))), "\\n")
"""
# R already has a constant called pi.
PYTHON_NAMES = {"p": "pi"}


@pytest.mark.parametrize("page", LESSON_PAGES)
def test_r_agrees_with_python(lesson, page, tmp_path, monkeypatch):
    rscript = shutil.which("Rscript") or pytest.skip("needs R (Debian: apt install r-base-core)")
    article = lesson.article(page)
    pairs = [
        [code.text_content() for code in tabs.xpath(".//pre/code")]
        for tabs in article.xpath(".//div[contains(@class, 'tabbed-set')]")
    ]
    assert 2 * len(pairs) == len(article.xpath(".//pre/code")), "every shown block has an R tab"

    script = "".join(r + REPORT.replace("STEP", str(step)) for step, (_, r) in enumerate(pairs))
    (tmp_path / "page.R").write_text(script, "utf-8")
    run = subprocess.run(
        [rscript, "--vanilla", "page.R"], cwd=tmp_path, capture_output=True, text=True
    )
    assert (run.returncode, run.stderr) == (0, "")
    in_r = defaultdict(dict)
    for step, name, values in re.findall(r"(?m)^@@ (\d+) (\S+) (.*)$", run.stdout):
        in_r[int(step)][name] = np.array(values.split(), dtype=float)

    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", plt.close)
    namespace = {}
    for step, (python, r) in enumerate(pairs):
        exec(python, namespace)
        shared = {name for name in in_r[step] if PYTHON_NAMES.get(name, name) in namespace}
        computed = set(re.findall(r"(?m)^(\w+) <- (?!function|rep\(|c\(\")", r))
        assert computed and computed <= shared
        for name in shared:
            expected = np.ravel(namespace[PYTHON_NAMES.get(name, name)]).astype(float)
            np.testing.assert_allclose(
                in_r[step][name], expected, rtol=1e-6, atol=1e-9, err_msg=name
            )
