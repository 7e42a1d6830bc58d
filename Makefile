PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint speed constraints

demo: $(VENV)/.with-train
	$(BIN)/runnerup demo

test: lint
	$(BIN)/pytest --numprocesses auto --maxprocesses 4
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 tests/contract

lint: $(VENV)/.with-all
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

speed: $(VENV)/.with-all
	$(BIN)/runnerup speed

# Records the installed versions as the known-good ones, less local labels such as torch's +cpu.
constraints:
	(echo "# Known-good versions, written by \`make constraints\`."; \
	 $(BIN)/pip freeze --exclude-editable | sed 's/+.*//') > constraints.txt

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.with-train: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into $(VENV); the first time takes a few minutes."
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[train]'
	touch $@

$(VENV)/.with-all: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into $(VENV); the first time takes a few minutes."
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[train,render,ray,peers,dev]'
	touch $@ $(VENV)/.with-train
