PYTHON ?= python3
BIN := .venv/bin
export ORT_DISABLE_TELEMETRY := 1

.PHONY: demo test lint test-delivery test-training benchmark lock

# The example fails the check on purpose, so exit code 1 is the expected one.
demo: .venv/installed
	$(BIN)/tactful check --diff docs/demo.diff || [ $$? -eq 1 ]

test: lint
	$(BIN)/pytest --numprocesses=2 --dist=worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/tactful scan . --no-rewrite --warn-exit-code 1

# As root on Debian, with micromamba. The tests run where loopback is the only network.
test-delivery: .venv/installed-dev
	tests/delivery/prepare.sh
	unshare --net sh -c 'ip link set lo up && $(BIN)/pytest -m delivery tests/delivery'

# With micromamba. Training needs an older tokenizers than the image, so it has its own environment.
test-training: .cache/venv-train/installed
	tests/training/prepare.sh
	.cache/venv-train/bin/pytest --override-ini=addopts= tests/training

# With Node.js and npm. It downloads packages to measure on, and the other tools.
benchmark: .venv/installed-dev .cache/venv-train/installed
	.cache/venv-train/bin/python -m benchmarks.adapters
	$(BIN)/python -m benchmarks.changes
	$(BIN)/python -m benchmarks.scan
	$(BIN)/python -m benchmarks.models .cache/benchmark/adapters/*/
	$(BIN)/python -m benchmarks.service

# Left out: the hub client that tokenizers asks for, and what only onnxruntime's converters use.
lock: .venv/installed-dev
	printf '%s\n' huggingface-hub flatbuffers protobuf | \
		$(BIN)/uv pip compile pyproject.toml --extra serve --excludes - --python-version 3.11 \
		--python-platform linux --no-header --no-annotate --quiet --output-file requirements.lock

.venv/installed: pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.lock --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --constraint requirements.lock --editable '.[dev,serve]'
	touch $@

.cache/venv-train/installed: pyproject.toml
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --editable '.[train]' gguf graphql-core hypothesis pytest
	touch $@
