"""Reading: Python-Markdown turns a page into HTML, with a mark wherever our syntax stood."""
