"""Everything that is written beside the pages, and how it reaches `site/`."""
