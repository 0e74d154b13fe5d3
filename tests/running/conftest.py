import shutil
from pathlib import Path

import pytest

from snippets.site.browser.runtimes import cache
from tests.building import Project


@pytest.fixture(scope="session")
def runtimes():
    return cache.cached_files() or pytest.skip("needs `snippets runtimes`")


@pytest.fixture(scope="session")
def new_course(tmp_path_factory):
    """Makes a copy of the small course beside this file."""

    def make():
        project = Project.of(tmp_path_factory.mktemp("course"), {})
        shutil.copytree(Path(__file__).with_name("course"), project.folder, dirs_exist_ok=True)
        option = "  - snippets:\n      run_files: [data/shared.*, helper.py]\n"
        project.replace("mkdocs.yml", "  - snippets:\n", option)
        project.replace("mkdocs.yml", "exclude_docs: |\n", "exclude_docs: |\n  withheld.txt\n")
        return project

    return make


@pytest.fixture(scope="session")
def course(runtimes, new_course):
    return new_course().build()
