PYTHON ?= python3
# Three workers keep two cores busy, since many tests wait for a server or a browser.
WORKERS ?= 3
BIN := .venv/bin
export PATH := $(CURDIR)/.venv/servers/bin:$(PATH)
LOCK := uv pip compile pyproject.toml --universal --python-version 3.11 --quiet \
	--no-header --no-annotate --no-emit-package openvino-telemetry

.PHONY: run dev test test-lab choose-lab-tests lint lock

run:
	@exec $(PYTHON) run.py $(if $(PORT),--port $(PORT))

dev:
	@$(PYTHON) run.py --dev

test: dev
	$(BIN)/python -m tests.browser.chromium
	$(BIN)/pytest -n $(WORKERS) --dist worksteal

# Needs PostgreSQL, Redis, Caddy and docker-compose; `.ci/install-servers` gets them.
test-lab: dev
	$(BIN)/pytest -n $(WORKERS) --dist worksteal --ds tests.lab.settings

choose-lab-tests:
	PYTEST_ADDOPTS="$$PYTEST_ADDOPTS --repeat-all -p tests.lab.statements" $(MAKE) test-lab

lint: dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	HYPOWEB_HOME=.venv/lint-home $(BIN)/mypy
	$(BIN)/lint-imports

# Needs uv. Keeps the present pins where it can; add UPGRADE=--upgrade to move them.
lock:
	$(LOCK) $(UPGRADE) --extra local -o requirements/run.txt
	$(LOCK) $(UPGRADE) -c requirements/run.txt -o requirements/core.txt
	$(LOCK) $(UPGRADE) --extra server -c requirements/run.txt -o requirements/server.txt
	$(LOCK) $(UPGRADE) --all-extras --group dev -c requirements/run.txt \
		-c requirements/server.txt -o requirements/dev.txt
