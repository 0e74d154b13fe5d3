"""The Python and the R that reproduce a table's fit. Its names appear only inside strings."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from snippets.fit import Fit
from snippets.table import Outcome, Reading
from snippets.table.cells import MISSING
from snippets.table.counting import NO_GROUP

_WILSON = """\
interval <- function(d)
  prop.test(sum(d$k), sum(d$n),
            correct = FALSE)$conf.int[1:2]"""

_CLUSTERED = """\
interval <- function(d) {
  k <- sum(d$k); n <- sum(d$n)
  wilson <- prop.test(k, n, correct = FALSE)$conf.int
  e <- rowsum(d$k - d$n * k / n, d$cluster)
  G <- length(e)
  if (G < 2) return(wilson[1:2])
  se <- sqrt(G / (G - 1) * sum(e^2)) / n
  ends <- k / n + qt(c(.025, .975), G - 1) * se
  ends <- pmin(pmax(ends, 0), 1)
  collapsed <- diff(ends) <= 1e-12 ||
    any(ends %in% 0:1) && diff(ends) < diff(wilson)
  if (collapsed) wilson[1:2] else ends
}"""

_FIT = """\
fit <- function(d) {
  k <- sum(d$k); n <- sum(d$n)
  ends <- suppressWarnings(interval(d))
  c(k = k, n = n, estimate = k / n,
    low = ends[1], high = ends[2])
}
pooled <- fit(d)
print(pooled)"""

_GROUPS = """\
groups <- t(sapply(split(d, d$group), fit))
print(groups)"""

_STATISTIC = """\
ll <- function(k, n)
  sum(dbinom(k, n, k / n, log = TRUE) - lchoose(n, k))
statistic <- 2 * (ll(groups[, "k"], groups[, "n"]) -
                  ll(sum(d$k), sum(d$n)))
df <- nrow(groups) - 1"""

_CHI_SQUARED = "p <- pchisq(statistic, df, lower.tail = FALSE)"

_RAO_SCOTT = """\
# The Rao-Scott correction for clusters.
cells <- aggregate(cbind(k, n) ~ group + cluster, d, sum)
total <- function(x) ave(x, cells$group, FUN = sum)
share <- cells$n / total(cells$n)
e <- (cells$k - share * total(cells$k)) / sqrt(1 - share)
spread <- sum(e^2 / total(cells$n)) -
  sum(rowsum(e, cells$cluster)^2) / sum(d$n)
estimate <- pooled[["estimate"]]
effect <- max(1, spread / (estimate * (1 - estimate) * df))
G <- 1 / rowsum(share^2, cells$group)
p <- pf(statistic / df / effect, df,
        max(1, df / mean(1 / (G - 1))), lower.tail = FALSE)"""


def python(fit: Fit, file: Path, options: dict[str, Any]) -> str:
    """A program that calls `fit_table` as the page did."""
    assert fit.reading
    rule = fit.reading.rule
    names = (rule.column, *rule.values) if isinstance(rule, Outcome) else (rule.k, rule.n)
    kind = type(rule).__name__
    arguments = [_string(file.name), f"{kind}({_strings(names)})"]
    arguments += (
        f"{name}={_string(value) if isinstance(value, str) else int(value)}"
        for name, value in options.items()
        if value is not None
    )
    listing = "".join(f"    {argument},\n" for argument in arguments)
    return (
        f"from snippets import report\nfrom snippets.fit import {kind}, fit_table\n\n"
        f"fit = fit_table(\n{listing})\nprint(report.as_text(fit))"
    )


def r(fit: Fit, file: Path) -> str:
    """A program in base R. It reads the file if R would read it alike, or holds the counts."""
    assert fit.reading
    data = _read_file(fit, fit.reading, file) if _r_can_read(fit, file) else _counts(fit)
    parts = [data, _CLUSTERED if fit.cluster else _WILSON, _FIT]
    if fit.groups:
        parts.append(_GROUPS)
    if test := fit.comparison:
        steps, shown = [_STATISTIC], "statistic = statistic, df = df"
        if test.clustered or (test.p_value is not None and not fit.cluster):
            steps.append(_RAO_SCOTT if test.clustered else _CHI_SQUARED)
            shown += ", p = p"
        parts.append("\n".join([*steps, f"print(c({shown}))"]))
    return "\n\n".join(parts)


def _r_can_read(fit: Fit, file: Path) -> bool:
    assert fit.reading
    format = fit.reading.format
    if not fit.reading.is_tidy or format.encoding != "utf-8" or NO_GROUP in fit.groups:
        return False
    # R opens a quotation in the middle of a cell too, so every mark must belong to a whole cell.
    delimiter = re.escape(str(format.delimiter))
    quoted_cell = rf'(?<![^{delimiter}\r\n\ufeff])"(?:[^"]++|"")*+"(?![^{delimiter}\r\n])'
    with file.open(encoding="utf-8", newline="") as opened:
        text = opened.read()
    return '"' not in (re.sub(quoted_cell, "", text) if format.has_quoting else text)


def _read_file(fit: Fit, reading: Reading, file: Path) -> str:
    def column(name: str) -> str:
        return f"x[[{_string(name)}]]"

    if isinstance(rule := reading.rule, Outcome):
        counted, missing = column(rule.column), MISSING - set(rule.values)
        fields = [f"k = as.numeric({counted} %in% c({_strings(rule.values)}))", "n = 1"]
    else:
        counted, missing = column(rule.n), MISSING
        fields = [f"k = as.numeric({column(rule.k)})", f"n = as.numeric({counted})"]
    fields += (f"{role} = {column(name)}" for role, name in _splits(fit).items())
    separator = (
        ""
        if reading.format.delimiter == ","
        else f" sep = {_string(str(reading.format.delimiter))},"
    )
    lines = [
        f"x <- read.csv({_string(file.name)},{separator}",
        '  colClasses = "character", na.strings = NULL,',
        '  check.names = FALSE, fileEncoding = "UTF-8-BOM")',
    ]
    if reading.left_out:
        lines.append(f"x <- x[!{counted} %in%\n  c({_strings(sorted(missing))}), , drop = FALSE]")
    lines.append(_data_frame(fields))
    if not isinstance(rule, Outcome):
        lines.append("d <- d[d$n > 0, ]")
    return "\n".join(lines)


def _counts(fit: Fit) -> str:
    numbers: dict[str, int] = {}
    cells = [
        (group, numbers.setdefault(name, len(numbers) + 1), *counts)
        for group, clusters in enumerate(fit.cells.values(), 1)
        for name, counts in clusters.items()
    ]
    group, cluster, k, n = (_vector(map(str, column)) for column in zip(*cells, strict=True))
    columns = {"group": f"{_vector(map(_string, fit.cells))}[{group}]", "cluster": cluster}
    fields = [f"k = {k}", f"n = {n}", *(f"{role} = {columns[role]}" for role in _splits(fit))]
    return f"# Your table as counts: base R would not read it alike.\n{_data_frame(fields)}"


def _splits(fit: Fit) -> dict[str, str]:
    return {role: name for role, name in [("group", fit.by), ("cluster", fit.cluster)] if name}


def _data_frame(fields: list[str]) -> str:
    return "d <- data.frame(\n  " + ",\n  ".join(fields) + ")"


def _vector(items: Iterable[str]) -> str:
    lines = [""]
    for item in items:
        if lines[-1] and len(lines[-1]) + len(item) > 44:
            lines.append("")
        lines[-1] += f"{item}, "
    return "c(" + "\n    ".join(map(str.rstrip, lines)).removesuffix(",") + ")"


def _strings(texts: Iterable[str]) -> str:
    return ", ".join(map(_string, texts))


def _string(text: str) -> str:
    r"""A literal that means the same in both languages.

    Examples:
        >>> print(_string('a "b"\t\u202e'))
        "a \"b\"\t\u202e"
    """

    def escaped(letter: str) -> str:
        if letter in '"\\\t':
            return "\\" + letter.replace("\t", "t")
        if letter.isprintable():
            return letter
        return f"\\u{ord(letter):04x}" if letter <= "\uffff" else f"\\U{ord(letter):08x}"

    return '"' + "".join(map(escaped, text)) + '"'
