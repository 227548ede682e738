PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo test test-tools check

install: .venv/installed
	scripts/system-packages.sh run
	$(BIN)/gnomi fetch_encoder

demo: install
	$(BIN)/gnomi demo

test: check test-tools
	$(BIN)/pytest --numprocesses 2 --dist loadfile

check: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports
	$(BIN)/mypy

test-tools: install .venv/installed-dev
	scripts/system-packages.sh test
	scripts/test-models.sh

.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Gnomi needs Python 3.11 or later: make PYTHON=python3.11 ...")'
	scripts/system-packages.sh venv $(PYTHON)
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	touch $@

.venv/installed-dev: .venv/installed requirements-dev.txt
	$(BIN)/pip install --quiet --requirement requirements-dev.txt
	touch $@
