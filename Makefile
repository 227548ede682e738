PYTHONS := 3.11 3.12 3.13 3.14
FITS := -c 'import sys; sys.exit("%d.%d" % sys.version_info[:2] not in sys.argv)' $(PYTHONS)
# The distribution's own comes first if it needs nothing installed: servers run it, and it is faster than a plain build.
SYSTEM := $(shell /usr/bin/python3 -c 'import ensurepip' 2>/dev/null && echo /usr/bin/python3)
PYTHON ?= $(shell for one in $(SYSTEM) python3 $(PYTHONS:%=python%); do $$one $(FITS) 2>/dev/null && echo $$one && exit; done; echo python3)
BIN := .venv/bin
PROVIDER := tests/accounts/oidc/provider
SIDE_BY_SIDE := --no-print-directory --jobs
# The test processes fill the cores already, so further threads for linear algebra would only spin.
PYTEST := env OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 $(BIN)/pytest --quiet
TWO_PROCESSES := --numprocesses 2 --dist loadfile --no-loadscope-reorder
# The tests start dozens of Pythons, and each would compile all that it imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install demo test quick test-sqlite test-postgresql test-quick check
.PHONY: test-tools test-downloads test-packages

install: .venv/installed
	scripts/system-packages.sh run
	$(BIN)/gnomi fetch_encoder

demo: install
	$(BIN)/gnomi demo

test: test-downloads
	$(MAKE) $(SIDE_BY_SIDE) test-sqlite test-postgresql check

quick: test-downloads
	$(MAKE) $(SIDE_BY_SIDE) test-quick check

# pyproject.toml explains the markers. Tests that need a PostgreSQL, a Redis or Celery workers start their own.
test-sqlite: test-tools
	$(PYTEST) $(TWO_PROCESSES) -m "not postgresql_only"

test-postgresql: test-tools
	$(BIN)/python -m tests.servers $(PYTEST) -m "postgresql or postgresql_only"

test-quick: test-tools
	$(PYTEST) $(TWO_PROCESSES) -m "not (browser or demo or server or pipeline or slow)"

check: .venv/installed .venv/installed-dev
	$(BIN)/pip check
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/djlint templates --check
	$(BIN)/lint-imports
	$(BIN)/mypy

test-tools: install .venv/installed-dev test-packages $(PROVIDER)/node_modules
	scripts/test-models.sh
	scripts/test-verapdf.sh

# Both pips work while the system's packages arrive. They compile nothing, since the tests import only a small part.
test-downloads: .venv/pyvenv.cfg
	$(MAKE) $(SIDE_BY_SIDE) .venv/installed .venv/installed-dev test-packages PIP_OPTIONS=--no-compile

$(PROVIDER)/node_modules: $(PROVIDER)/package-lock.json | test-packages
	npm ci --prefix $(PROVIDER) --ignore-scripts --no-audit --no-fund --loglevel error

test-packages:
	scripts/system-packages.sh test

.venv/pyvenv.cfg:
	@$(PYTHON) $(FITS) || { echo "Gnomi needs one of Python $(PYTHONS). Install one, or name it: make PYTHON=PATH ..." >&2; exit 1; }
	scripts/system-packages.sh venv $(PYTHON)
	$(PYTHON) -m venv .venv

.venv/installed: .venv/pyvenv.cfg requirements.txt pyproject.toml
	$(BIN)/pip install --quiet $(PIP_OPTIONS) --requirement requirements.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	touch $@

# Without dependencies, so that it touches nothing that the other pip installs. `make check` finds any that is missing.
.venv/installed-dev: .venv/pyvenv.cfg requirements-dev.txt
	$(BIN)/pip install --quiet $(PIP_OPTIONS) --no-deps --requirement requirements-dev.txt
	touch $@
