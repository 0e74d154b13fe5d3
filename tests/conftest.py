import os

import pytest

from snippets.site.publish.chromium import BrowserError, working_browser
from tests.building import SITE_URL, Project


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("FAIL_ON_SKIP"):
        report.outcome, report.longrepr = "failed", f"Nothing may skip here: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def lesson(tmp_path_factory):
    """The real site, built once, for a sub-path."""
    return Project.lesson(tmp_path_factory.mktemp("lesson")).build(SITE_URL=SITE_URL)


@pytest.fixture(scope="session")
def chromium():
    try:
        return working_browser()
    except BrowserError as error:
        pytest.skip(str(error))
