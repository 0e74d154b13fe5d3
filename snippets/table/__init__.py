"""Your own spreadsheet: text, .xlsx, .xls or .ods, with a row for each token or with counts."""

from snippets.table.choices import CountColumns, Outcome
from snippets.table.questions import TableError
from snippets.table.reading import Reading

__all__ = ["CountColumns", "Outcome", "Reading", "TableError"]
