PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

# The tests start many processes, and each would compile the libraries anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-all lint lock docs

run: .venv/.app
	$(BIN)/gpal serve $(ARGS)

PYTEST := $(BIN)/pytest -n 3 --dist worksteal

test: .venv/.dev
	$(PYTEST) -m "not slow" --ignore tests/browser $(ARGS)

# In this order, a fresh clone runs the quick suite before PyTorch is installed.
test-all: test .venv/.embeddings
	$(PYTEST) -m slow $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# After a change to a command or a route.
docs: .venv/.app
	$(BIN)/python -m tools.reference

# After a change to the dependencies in pyproject.toml.
LOCK := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 \
	--no-annotate --custom-compile-command "make lock"
lock: .venv/.dev
	$(LOCK) --output-file requirements.txt
	$(LOCK) --extra dev --constraint requirements.txt --output-file requirements-dev.txt

.venv/.app: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "gpal needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps --editable .
	@touch $@

.venv/.dev: .venv/.app requirements-dev.txt
	$(BIN)/python -m pip install --quiet --no-compile -r requirements-dev.txt
	@touch $@

# Outside the lock, which would fix one build of PyTorch, with its GPU libraries, for every machine.
.venv/.embeddings: .venv/.dev
	$(BIN)/python -m pip install --quiet --no-compile -c requirements-dev.txt torch==2.13.0 sentence-transformers==6.3.0
	@touch $@
