"""The subcommand that fetches Python and R for the reader's browser."""

import click

from snippets._text import printable
from snippets.cli.shared import plain_errors


@click.command()
def runtimes() -> None:
    """Fetch Python and R for the browser, so that readers can run the code.

    Uses npm and pip, once for all your courses. Every later build copies them into its site.
    They are kept in your cache folder, or in the one that SNIPPETS_RUNTIMES names.
    """
    from snippets.site.browser.runtimes.cache import cached_files, folder

    if not cached_files():
        from snippets.site.browser.runtimes.fetch import FetchError, fetch

        click.echo("Fetching Python and R for the browser (50 MB)", err=True)
        try:
            with plain_errors():
                fetch()
        except FetchError as error:
            raise click.ClickException(printable(str(error))) from None
    click.echo(printable(f"Python and R for the browser are in {folder()}"))
