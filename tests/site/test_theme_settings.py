import pytest
from mkdocs.config import load_config

from snippets.site.mkdocs.theme_settings import unsupported


def problems(folder, settings):
    (folder / "docs").mkdir()
    text = f"site_name: A\nplugins: []  # no palette: here\ntheme:\n  name: material\n{settings}\n"
    (folder / "mkdocs.yml").write_text(text)
    return unsupported(load_config(str(folder / "mkdocs.yml")))


@pytest.mark.parametrize(
    ("settings", "name", "line"),
    [
        ("  palette: {primary: red}", "theme.palette", 5),
        ("  palette:\n    - scheme: slate", "theme.palette", 5),
        ("  font: {text: Lato}", "theme.font", 5),
        ("  icon:\n    logo: material/book\n    menu: material/book", "theme.icon.menu", 7),
        ("  features:\n    - navigation.top\n    - navigation.instant", "navigation.instant", 7),
        ("  features: [navigation.tabs.sticky]", "navigation.tabs.sticky", 5),
        ("extra:\n  version: {provider: mike}", "extra.version", 6),
    ],
)
def test_a_setting_that_would_do_nothing_is_refused_by_name(tmp_path, settings, name, line):
    [problem] = problems(tmp_path, settings)
    assert problem.place == f"mkdocs.yml:{line}"
    assert f"{name} has no effect" in problem.cause


@pytest.mark.parametrize(
    "settings",
    ["", "  font: false\n  logo: a.png\n  features: [navigation.top]\nextra: {version: 2}"],
)
def test_the_defaults_and_what_works_pass(tmp_path, settings):
    assert problems(tmp_path, settings) == []
