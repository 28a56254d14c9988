PYTHON ?= python3
BIN := .venv/bin

.PHONY: example test lint

example: .venv/installed
	$(BIN)/debate run examples/rome.jsonl --config examples/debate.toml --ledger example.db --transcripts out
	$(BIN)/debate library add examples/library --ledger example.db
	$(BIN)/debate run examples/flavians.jsonl --ledger example.db --transcripts out

test: .venv/dev-installed
	$(BIN)/pytest -n auto --dist worksteal

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/dev-installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@ .venv/installed
