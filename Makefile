PYTHON ?= python3
BIN := .venv/bin
# Without bytecode, every run of jevc in a test would compile all of it again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-all lint bench record

demo: .venv/runnable
	PATH="$(CURDIR)/$(BIN):$$PATH" sh examples/demo.sh

test: .venv/ready
	$(BIN)/pytest --numprocesses auto --dist loadgroup $(if $(CI),,-m 'not slow') $(PYTEST_FLAGS)

test-all: .venv/ready
	$(BIN)/pytest --numprocesses auto --dist loadgroup $(PYTEST_FLAGS)

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/ready
	$(BIN)/python -m benchmarks

record: .venv/runnable
	$(if $(MODEL),,$(error name the model, as in `make record MODEL=jev-1.14.0`))
	perl -pi -e 's|^model: .*|model: $(MODEL)|' fixtures/*/*.jevc.yaml prompts/*.jevc.yaml
	$(BIN)/jevc compile fixtures prompts
	$(BIN)/jevc eval fixtures prompts

.venv/runnable: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	touch $@

.venv/ready: .venv/runnable
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@
