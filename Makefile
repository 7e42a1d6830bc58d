PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
ECOSYSTEM := .venvs/ecosystem
OLDEST_PYTHON ?= python3.11
NEWEST_PYTHON ?= python3.14
SEED ?= 0
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal
# Those that drive kernels with positions and actions of every kind.
KERNEL_TESTS := $(patsubst %,tests/contract/test_%.py,agents batch check_game state)
KERNEL_TESTS += tests/faults/test_fuzz_games.py
# The rules, the secrets and each layer's core. None starts workers or trains for long.
QUICK_TESTS := $(wildcard tests/envs/*/test_rules.py) tests/docs/test_generated.py
QUICK_TESTS += $(patsubst %,tests/contract/test_%.py,adapters batch records secrets structure worked_games)
QUICK_TESTS += $(patsubst %,tests/agents/test_%.py,catalogue replies weights_file)
QUICK_TESTS += $(patsubst %,tests/train/test_%.py,advantages collect critic recipes recurrent self_play)
QUICK_TESTS += $(patsubst %,tests/benchmarks/test_%.py,duplicate overwriting report)
QUICK_TESTS += tests/compatibility/test_stored_files.py

# The tests start many processes. Python compiles what they import once, and pip nothing.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-browser test-ecosystem test-install test-lowest test-newest
.PHONY: test-kernels test-the-rest quick fuzz soak lint speed constraints constraints-ecosystem
.PHONY: comparison tuning

demo: $(VENV)/.with-train
	$(BIN)/runnerup demo

# Side by side, so that no core waits for mypy or for the last test of a part.
test: $(VENV)/.with-all
	$(MAKE) --jobs --keep-going --no-print-directory lint test-kernels test-the-rest

# In one process, since each would compile every game with bounds checks.
test-kernels: $(VENV)/.with-all
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest --quiet $(KERNEL_TESTS) tests/contract/test_worked_games.py

test-the-rest: $(VENV)/.with-all
	$(PYTEST) --quiet $(KERNEL_TESTS:%=--ignore=%)

quick: lint
	$(PYTEST) --quiet $(QUICK_TESTS)

fuzz: $(VENV)/.with-all
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest --hypothesis-profile long --hypothesis-seed $(SEED) \
	  tests/faults/test_fuzz_*.py $(PYTEST_ARGS)

soak: $(VENV)/.with-all
	NUMBA_BOUNDSCHECK=1 SOAK_STEPS=10_000_000 SOAK_SEED=$(SEED) $(BIN)/pytest -rP --durations 4 \
	  tests/faults/test_soak.py::test_random_play_keeps_the_invariants $(PYTEST_ARGS)
	INTERVAL_REPEATS=1000 $(BIN)/pytest -rP tests/benchmarks/test_intervals.py $(PYTEST_ARGS)
	$(BIN)/pytest -m soak $(PYTEST_ARGS)

test-browser: $(VENV)/.with-all
	$(BIN)/python tests/loopback.py $(BIN)/pytest -m browser

test-ecosystem: $(ECOSYSTEM)/.installed
	$(ECOSYSTEM)/bin/pytest -m ecosystem -rs tests/ecosystem $(PYTEST_ARGS)

test-install:
	$(PYTHON) scripts/check_install.py

test-lowest:
	$(OLDEST_PYTHON) scripts/check_lowest.py $(PYTEST_ARGS)

test-newest:
	$(NEWEST_PYTHON) scripts/check_newest.py $(PYTEST_ARGS)

lint: $(VENV)/.with-all
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy scripts
	$(BIN)/lint-imports

speed: $(VENV)/.with-all
	$(BIN)/runnerup speed

# The standard methods side by side. An unfinished sweep goes on, and a finished one is left alone.
comparison: $(patsubst %,results/methods-%/results.json,tiny2 small2 small3 why_first)
tuning: $(patsubst %,results/tuning-%/results.json,tiny2 small2)

ON_tiny2 := --option preset=tiny2 --seeds 0 1 2 --set steps=6e6 --against heuristic --deals 512
ON_small2 := --option preset=small2 --seeds 0 1 2 3 4 --set steps=9e6 --against heuristic --deals 512
ON_small3 := --option preset=small3 --seeds 0 1 2 --set steps=9e6 --against heuristic --deals 512
# A game is ten times as long, so a rollout has fewer.
ON_why_first := --seeds 0 1 2 --set steps=4e6 --set policy=figures --set games_per_rollout=128
ON_why_first += --suite population-v1 --against heuristic selfplay-v0

results/methods-%/results.json: | $(VENV)/.with-train
	$(BIN)/runnerup sweep why_first --arms examples/comparison/methods.toml $(ON_$*) --out $(@D)

results/tuning-%/results.json: | $(VENV)/.with-train
	$(BIN)/runnerup sweep why_first --arms examples/comparison/tuning.toml --option preset=$* \
	  --seeds 100 --against random --deals 64 --out $(@D)

# Records the installed versions as the known-good ones, less local labels such as torch's +cpu.
freeze = (echo "\# Known-good versions, written by \`make $@\`."; \
	  $(1)/bin/pip freeze --exclude-editable | sed 's/+.*//') > $@.txt

constraints:
	$(call freeze,$(VENV))

constraints-ecosystem:
	$(call freeze,$(ECOSYSTEM))

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.with-train: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into $(VENV); the first time takes a few minutes."
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[train]'
	touch $@

$(VENV)/.with-all: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into $(VENV); the first time takes a few minutes."
	$(BIN)/pip install --quiet --no-compile --constraint constraints.txt \
	  --editable '.[train,render,ray,peers,dev]'
	touch $@ $(VENV)/.with-train

# Apart from the rest, since RLlib holds Gymnasium at one old version.
$(ECOSYSTEM)/.installed: pyproject.toml constraints-ecosystem.txt
	@echo "Installing into $(ECOSYSTEM); the first time takes a few minutes."
	$(PYTHON) -m venv $(ECOSYSTEM)
	$(ECOSYSTEM)/bin/pip install --quiet --constraint constraints-ecosystem.txt --editable . \
	  'ray[rllib]' tianshou torchrl hypothesis pytest
	touch $@
