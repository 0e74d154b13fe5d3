"""Code beside its results, laid out by markdown-exec."""

from functools import lru_cache
from typing import Any

from markdown import Markdown
from markdown_exec import MarkdownConverter, base_format, markdown_config, tabbed

# Slots are filled after the layout, so that it is the same whatever the code gave.
_SLOTS = ("<div>\ufdd5</div>", "<div>\ufdd6</div>")
_ID = "\ufdd7"
# markdown-exec starts a new Markdown for each block, which with all extensions is slow.
_NEEDED = ("md_in_html", "pymdownx.highlight", "pymdownx.superfences", "pymdownx.tabbed")


class Layout:
    def __init__(self, extensions: list[Any], settings: dict[str, Any]) -> None:
        markdown_config.save([name for name in extensions if name in _NEEDED], settings)
        self._md = Markdown()
        # Highlighting is most of the work of a prose edit, so the preview keeps it.
        self._format = lru_cache(maxsize=4096)(self._format_afresh)
        labels = tabbed(("Python", _SLOTS[0]), ("R", _SLOTS[1]))
        self._languages = str(self._converter.convert(labels, id_prefix=_ID))

    @property
    def _converter(self) -> MarkdownConverter:
        return MarkdownConverter(self._md, update_toc=False)

    def block(
        self, name: str, language: str, code: str, options: dict[str, Any], results: str
    ) -> str:
        """`results` is HTML, but text if the source is a console. `name` keeps ids apart."""
        is_console = options["source"] == "console"
        output = results if is_console else _SLOTS[0]
        layout = (options["source"], options["tabs"], tuple(options["extra"].items()))
        return _filled(self._format(language, code, output, "", *layout), name, results)

    def highlighted(self, name: str, language: str, printed: str) -> str:
        html = self._format("python", "", printed, language, "", ("", ""), ())
        return _filled(html.replace('highlight">', 'highlight printed">', 1), name)

    def in_both_languages(self, name: str, python: str, r: str) -> str:
        return _filled(self._languages, name, python, r)

    def _format_afresh(
        self,
        language: str,
        code: str,
        output: str,
        result: str,
        source: str,
        tabs: tuple[str, str],
        extra: tuple[tuple[str, str], ...],
    ) -> str:
        options = {"result": result, "source": source, "tabs": tabs, "extra": dict(extra)}
        common: dict[str, Any] = {"md": self._md, "id_prefix": _ID, "update_toc": False, **options}
        return str(base_format(language=language, code=code, run=lambda *_, **__: output, **common))


def _filled(layout: str, name: str, *contents: str) -> str:
    layout = layout.replace(_ID, f"{name}-")
    for slot, content in zip(_SLOTS, contents, strict=False):
        layout = layout.replace(f"<p>{slot}</p>", slot).replace(slot, content)
    return layout
