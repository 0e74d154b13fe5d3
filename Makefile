PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: site serve pdf test lint bench anchors

site: .venv/installed
	$(BIN)/mkdocs build

serve: .venv/installed
	$(BIN)/mkdocs serve

pdf: .venv/installed
	$(BIN)/snippets pdf

test: .venv/installed-dev
	$(BIN)/python -m pytest

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

TREEBANK ?= ../shared/data/ud-english-ewt/en_ewt-ud-train.conllu

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks.builds
	$(BIN)/python -m benchmarks.reading
	$(BIN)/python benchmarks/corpus.py $(TREEBANK)

# Adds the site's new addresses, anchors and numbers to the list that tests hold it to.
anchors: site
	$(BIN)/python tests/lesson/published.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt CITATION.cff | $(BIN)/python
	$(INSTALL) .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt CITATION.cff | $(BIN)/python
	$(INSTALL) '.[dev]'
	touch $@ .venv/installed
