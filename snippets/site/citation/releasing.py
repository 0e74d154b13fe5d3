"""Keeping a version of the site for good, and publishing those that were kept."""

import logging
from pathlib import Path
from zipfile import ZipFile

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError

from snippets._files.archive import zipped
from snippets._files.atomic import write_atomically, write_once
from snippets.site.citation import cff, changes, edition, page_context
from snippets.site.pages import FinishedSite
from snippets.site.publish.scratch_build import fresh_build

log = logging.getLogger("mkdocs.plugins.snippets")

# The site that publishes an edition has these at its root.
_SHARED = frozenset({"404.html", "sitemap.xml", "sitemap.xml.gz"})
# A citation may open a page far down, so the notice stays in view, above what was cited.
_SUPERSEDED = """\
.edition .newer { display: inline !important; }
@media screen and (min-height: 20em) {
  .md-typeset p.edition {
    position: sticky; top: 2.4rem; z-index: 2; padding-block: .3rem; font-size: .65rem;
  }
  html:root { scroll-padding-top: 6rem; }
  @media (max-width: 30em) { .md-header { position: static; } .md-typeset p.edition { top: 0; } }
}
"""


def folder(config: MkDocsConfig) -> Path:
    return page_context.citation_file(config).with_name(edition.FOLDER)


def publish(site: FinishedSite) -> None:
    """Unpack each kept version that the folder being built does not have yet."""
    release = site.release
    if release.is_archive:
        places = {k: v for page in site.pages for k, v in changes.citable(page).items()}
        (site.folder / edition.LIST).write_bytes(edition.write_list(places))
        return
    for kept in (e for e in release.editions if e.is_kept):
        target = site.folder / edition.prefix(kept.version)
        notice = target.with_name(f"{kept.version}.css")
        if not notice.exists():
            _unpack(kept, target)
        notice.write_text(_notice(kept, site), "utf-8")
    is_for_readers = release.root and str(site.config.dev_addr) not in release.root
    if is_for_readers and all(e.version != release.version for e in release.editions):
        log.info("This version is not kept. Run `snippets release` before readers cite it.")


def _unpack(kept: edition.Edition, target: Path) -> None:
    if target.exists():
        where = edition.prefix(kept.version)
        raise PluginError(f"{kept.name}: it is published at {where}, so move what docs has there.")
    try:
        with ZipFile(kept.path) as archive:
            archive.extractall(target)
    except edition.DAMAGE as error:
        raise PluginError(f"{kept.name}: {edition.damaged(error)}") from None


def _notice(kept: edition.Edition, site: FinishedSite) -> str:
    """The stylesheet by which unchanged pages learn of a newer version, with no script."""
    today = {edition.key(changes.place(page)) for page in site.pages}
    gone = [page for page in kept.places if "#" not in page and edition.key(page) not in today]
    rules = [f'.edition [data-page="{page}"] {{ display: none; }}\n' for page in gone]
    if kept is not site.release.kept:
        rules.append(_SUPERSEDED)
    return "".join(rules)


def keep(config_file: Path) -> Path:
    """Build the site afresh and store it, unless that version is stored already."""
    path = _new_file(config_file, ".zip")
    taken = ValueError(
        f"Version {path.stem} is already kept, in {path}, and a release is never replaced. "
        "Raise the version in CITATION.cff."
    )
    # Where case does not count, 1.0A and 1.0a would share an address.
    if any(other.name.lower() == path.name.lower() for other in path.parent.glob("*.zip")):
        raise taken
    with fresh_build(config_file, SNIPPETS_EDITION="true") as site:
        _listed(site)
        content = zipped(_own_files(site))
    path.parent.mkdir(exist_ok=True)
    try:
        write_once(path, content)
    except FileExistsError:
        raise taken from None
    try:
        kept = [
            other.stem for other in edition.edition_files(path.parent) if other.suffix == ".zip"
        ]
        write_atomically(path.with_name(edition.REGISTER), "\n".join([*kept, ""]).encode())
    except BaseException:
        path.unlink()  # a release is whole or not at all
        raise
    return path


def hold(config_file: Path) -> Path:
    """Add today's addresses, anchors and numbers to those that every later build must have."""
    path = _new_file(config_file, ".txt")
    with fresh_build(config_file, SNIPPETS_EDITION="true") as site:
        places = {where: number if "#" in where else "" for where, number in _listed(site).items()}
    if path.exists():
        places |= edition.read_edition(path).places
    path.parent.mkdir(exist_ok=True)
    write_atomically(path, edition.write_list(places))
    return path


def _new_file(config_file: Path, suffix: str) -> Path:
    citation_file = config_file.resolve().with_name("CITATION.cff")
    try:
        version = cff.read_work(citation_file).version
    except ValueError as error:
        raise ValueError(f"{citation_file}: {error}") from None
    if not edition.VERSION.fullmatch(version):
        raise ValueError(
            f"{citation_file}: a release needs a `version` that can stand in an address, "
            'such as "1.0.0" or "2030-autumn".'
        )
    return citation_file.with_name(edition.FOLDER) / (version + suffix)


def _listed(site: Path) -> dict[str, str]:
    if not (site / edition.LIST).exists():
        raise ValueError("Add `snippets` to the plugins in mkdocs.yml. Nothing was released.")
    return edition.read_list((site / edition.LIST).read_bytes())


def _own_files(site: Path) -> dict[str, bytes]:
    names = (path.relative_to(site) for path in sorted(site.rglob("*")) if path.is_file())
    return {n.as_posix(): (site / n).read_bytes() for n in names if n.parts[0] not in _SHARED}
