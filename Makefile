PYTHON ?= python3
BIN := .venv/bin
# The test processes fill the cores already, so further threads for linear algebra would only spin.
PYTEST := env OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder
# The tests whose outcome depends on the database: its SQL, its locks and the jobs.
DATABASE_TESTS := \
	tests/accounts/test_audit_log.py \
	tests/accounts/test_lockout.py \
	tests/accounts/test_tenancy.py \
	tests/privacy/test_views.py \
	tests/jobs \
	tests/nlp/review/test_review.py \
	tests/operations/test_health.py \
	tests/operations/test_institutions.py \
	tests/operations/test_backups.py::test_what_is_written_during_a_backup_neither_waits_nor_gets_in \
	tests/reports/comparisons/test_figures.py \
	tests/reports/comparisons/test_privacy.py \
	tests/studies/test_api.py \
	tests/reports/documents/test_audiences.py \
	tests/reports/pages/test_reports.py \
	tests/reports/test_access.py \
	tests/surveys/catalogue/test_api.py \
	tests/surveys/importing/test_api.py \
	tests/surveys/responses/test_overlap.py \
	tests/surveys/responses/test_store.py \
	tests/surveys/test_mixing.py \
	tests/surveys/admin \
	tests/surveys/catalogue/test_rollover.py

.PHONY: install demo test test-sqlite test-postgresql test-wheel test-tools check

install: .venv/installed
	scripts/system-packages.sh run
	$(BIN)/gnomi fetch_encoder

demo: install
	$(BIN)/gnomi demo

# The three short parts run in turn beside the long one, while it waits for servers and browsers.
test: test-tools
	$(MAKE) --no-print-directory --jobs 2 test-sqlite check test-wheel test-postgresql

# Everything. The tests in tests/operations start a PostgreSQL, a Redis and Celery workers for themselves.
test-sqlite: test-tools
	$(PYTEST)

test-postgresql: test-tools
	$(BIN)/python -m tests.servers $(PYTEST) $(DATABASE_TESTS)

test-wheel: install
	$(BIN)/python scripts/check_install.py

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
