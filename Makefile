PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: run demo test live soak bench screenshot words

run: .venv/.run
	@$(BIN)/digits-and-danger

demo: .venv/.demo
	@$(BIN)/digits-and-danger demo

# Three workers suit two cores, since the socket tests spend much of their time waiting.
test: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q -n 3 --dist worksteal

live: .venv/.dev
	@$(BIN)/python -m tests.live "$(CHANNEL)" $(if $(ONLY),--only $(ONLY)) $(if $(LANGUAGES),--languages $(LANGUAGES))

soak: .venv/.dev
	$(BIN)/python -m tools.soak

bench: .venv/.dev
	$(BIN)/python -m tools.bench

screenshot: .venv/.dev
	$(BIN)/python -m tools.screenshot

words: .venv/.dev
	$(BIN)/python -m tools.words $(ONLY)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e .
	@touch $@

.venv/.%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e ".[$*]"
	@touch $@
