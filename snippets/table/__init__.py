"""Your own spreadsheet: a CSV, TSV or .xlsx file with a row for each token, or with counts."""

from snippets.table.cells import TableError
from snippets.table.counting import CountColumns, Outcome, Reading

__all__ = ["CountColumns", "Outcome", "Reading", "TableError"]
