import os

import pytest

from snippets.site.handout import find_chromium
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
    return find_chromium() or pytest.skip("needs Chromium on PATH (Debian: apt install chromium)")
