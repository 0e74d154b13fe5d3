"""What a preview needs in a site opened from a folder, where one page may not fetch another."""

import json

from snippets.site.pages import FinishedSite


def preview_files(site: FinishedSite) -> dict[str, str]:
    """Each page that a term or a reference can lead to, as a script."""
    if site.config.use_directory_urls:
        return {}
    return {
        f"{page.path}.js": f"document.currentScript.pageHtml = {json.dumps(page.html)}"
        for page in site.pages
        if page.items or page.meta.get("glossary")
    }
