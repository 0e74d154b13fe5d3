"""The lesson's analysis on your own counts, table or treebank: what `snippets fit` computes."""

from snippets.corpus.rules import Feature, Heuristic
from snippets.fit.analysis import fit_counts, fit_files, fit_table
from snippets.fit.result import Clustered, Coefficient, Fit, Model, Term
from snippets.fit.terminal import as_json, as_text
from snippets.table import CountColumns, Outcome

__all__ = [
    "Clustered",
    "Coefficient",
    "CountColumns",
    "Feature",
    "Fit",
    "Heuristic",
    "Model",
    "Outcome",
    "Term",
    "as_json",
    "as_text",
    "fit_counts",
    "fit_files",
    "fit_table",
]
