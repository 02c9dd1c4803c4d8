PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test check-install lint benchmark-tools

run: $(VENV)/.app
	$(BIN)/python -m lib app $(ARGS)

test: $(VENV)/.test
	$(BIN)/python -m pytest -n 2 --dist loadfile $(ARGS)

check-install: $(VENV)/.test
	$(BIN)/python -m pytest tests/check_install.py

lint: $(VENV)/.lint node_modules/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

benchmark-tools: $(VENV)/.benchmark

$(VENV)/.app: requirements.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet "pip>=25.1" -r requirements.txt
	touch $@

$(VENV)/.test $(VENV)/.lint $(VENV)/.benchmark: $(VENV)/.%: $(VENV)/.app pyproject.toml
	$(BIN)/python -m pip install --quiet --group $*
	touch $@

node_modules/.installed: package.json
	npm install --silent --no-package-lock
	touch $@
