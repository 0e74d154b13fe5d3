PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip
# uv installs the same pins several times as fast. It reads none of pip's settings, so it is told
# pip's index, and pip takes over if that is not enough.
INDEX = $(or $(PIP_INDEX_URL),$(shell $(PIP) config get global.index-url 2>/dev/null))
UV = $(BIN)/uv pip install --python $(BIN)/python $(addprefix --default-index ,$(INDEX))
PINNED := --quiet --constraint constraints.txt --editable
install = @echo "Installing into .venv"; $(UV) $(PINNED) $(1) || $(PIP) install $(PINNED) $(1)

PYTEST := $(BIN)/python -m pytest --numprocesses auto --dist loadfile

# Material would open every build with a notice of its end of life. The manual has the way on.
export NO_MKDOCS_2_WARNING := 1
# uv compiles nothing, so without bytecode of its own Python would compile in every build.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: site serve pdf runtimes runtimes-if-possible check test test-all lint bench anchors

site: runtimes-if-possible
	$(BIN)/mkdocs build

serve: runtimes-if-possible
	$(BIN)/mkdocs serve

pdf: .venv/installed
	$(BIN)/snippets pdf

runtimes: .venv/installed
	$(BIN)/snippets runtimes

runtimes-if-possible: .venv/installed
	@$(BIN)/snippets runtimes >/dev/null || echo "Going on without Run."

check: lint
	QUICK=1 $(PYTEST) -rfE

test: .venv/installed-dev runtimes-if-possible
	$(PYTEST) -m "not extra"

test-all: .venv/installed-dev runtimes-if-possible
	$(PYTEST)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

TREEBANK ?= ../shared/data/ud-english-ewt/en_ewt-ud-train.conllu

bench: .venv/installed-dev runtimes
	$(BIN)/python -m benchmarks.peers
	$(BIN)/python -m benchmarks.builds
	$(BIN)/python -m benchmarks.reading
	$(BIN)/python -m benchmarks.running
	$(BIN)/python -m benchmarks.table
	$(BIN)/python -m benchmarks.model
	$(BIN)/python -m benchmarks.levels
	$(BIN)/python benchmarks/corpus.py $(TREEBANK)

# Holds this version's addresses, anchors and numbers in every later build.
anchors: .venv/installed
	$(BIN)/snippets release --hold

$(BIN)/python:
	$(PYTHON) -m venv .venv

$(BIN)/uv: | $(BIN)/python
	-$(PIP) install --quiet --disable-pip-version-check --only-binary :all: uv==0.14.0

.venv/installed: pyproject.toml constraints.txt CITATION.cff | $(BIN)/uv
	$(call install,.)
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt CITATION.cff | $(BIN)/uv
	$(call install,'.[dev]')
	touch $@ .venv/installed
