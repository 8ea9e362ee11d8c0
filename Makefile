PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench record

demo: .venv/runnable
	$(BIN)/jevc compile examples/agents
	$(BIN)/jevc check examples/agents
	$(BIN)/jevc explain --command 'cd web && git push -f' examples/agents

test: .venv/ready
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
