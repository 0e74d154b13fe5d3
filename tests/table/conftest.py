import pytest

from snippets.fit import Outcome, fit_table
from tests.treebanks import write


@pytest.fixture
def fit(tmp_path):
    """Without a rule, that of the table `CLEAN`."""

    def fit(content, rule=None, **options):
        options = options if rule else {"by": "âge", "cluster": "who"} | options
        return fit_table(write(tmp_path, content, "t"), rule or Outcome("used", 1), **options)

    return fit
