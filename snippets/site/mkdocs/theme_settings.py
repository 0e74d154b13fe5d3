"""Material's settings that this theme cannot honour, refused by name."""

import re
from collections.abc import Iterator
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig

from snippets.site.problems import Problem

_OWN_MENU = "the menu is one plain list"
_OWN_SEARCH = "the site has its own search box"
_FEATURES = {
    "navigation.instant": "exercises and explorers need each page to load afresh",
    "navigation.tabs": _OWN_MENU,
    "navigation.indexes": _OWN_MENU,
    "navigation.prune": _OWN_MENU,
    "toc.integrate": _OWN_MENU,
    "search.highlight": _OWN_SEARCH,
    "search.share": _OWN_SEARCH,
    "search.suggest": _OWN_SEARCH,
}
_EXTRAS = {"status": _OWN_MENU, "version": "`snippets release` keeps earlier versions"}
_OWN_ICONS = ("admonition", "close", "menu", "next", "previous", "search", "share")


def unsupported(config: MkDocsConfig) -> list[Problem]:
    return [
        Problem(_place(config, word), f"{name} has no effect in this theme, so remove it: {why}")
        for name, word, why in _refused(config)
    ]


def _refused(config: MkDocsConfig) -> Iterator[tuple[str, str, str]]:
    """Each setting's name, the word that shows its line, and the reason."""
    theme = config.theme
    if theme.get("palette"):
        advice = "light and dark are built in; for other colours, set --estimate in extra_css"
        yield "theme.palette", "palette:", advice
    if theme.get("font") and theme["font"] != {"text": "Roboto", "code": "Roboto Mono"}:
        advice = "no font comes from another host; set --serif and --sans in extra_css"
        yield "theme.font", "font:", advice
    for icon in theme.get("icon") or ():
        if icon in _OWN_ICONS:
            yield f"theme.icon.{icon}", f"{icon}:", "the theme draws this part itself"
    for feature in theme.get("features") or ():
        if why := _FEATURES.get(".".join(str(feature).split(".")[:2])):
            yield f"the feature {feature}", feature, why
    for key, why in _EXTRAS.items():
        # A plain `extra.version` is the author's own variable.
        if isinstance(config.extra.get(key), dict):
            yield f"extra.{key}", f"{key}:", why


def _place(config: MkDocsConfig, word: str) -> str:
    path = Path(config.config_file_path or "mkdocs.yml")
    text = path.read_text("utf-8-sig") if path.is_file() else ""
    found = re.search(rf"(?m)^[^#\n]*(?<![\w.]){re.escape(word)}(?![\w.])", text)
    line = text.count("\n", 0, found.start()) + 1 if found else 1
    return f"{path.name}:{line}"
