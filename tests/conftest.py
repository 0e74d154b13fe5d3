import os

import pytest
from filelock import FileLock

from snippets.site.publish.chromium import BrowserError, working_browser
from tests.building import SITE_URL, Project, unless_quick


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("FAIL_ON_SKIP"):
        report.outcome, report.longrepr = "failed", f"Nothing may skip here: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def lesson(tmp_path_factory):
    """The real site, built for a sub-path, once for all the processes that run tests."""
    unless_quick()
    own = tmp_path_factory.getbasetemp()
    project = Project((own.parent if os.environ.get("PYTEST_XDIST_WORKER") else own) / "lesson")
    with FileLock(f"{project.folder}.lock"):
        if not project.folder.exists():
            Project.lesson(project.folder)
        return project if project.site.exists() else project.build(SITE_URL=SITE_URL)


@pytest.fixture(scope="session")
def chromium():
    unless_quick()
    try:
        return working_browser()
    except BrowserError as error:
        pytest.skip(str(error))
