PYTHON ?= python3
UV := $(shell command -v uv || echo .tools/bin/uv)
ACTIVATE := . .venv/bin/activate &&

.PHONY: setup repro test lint

setup: $(UV)
	$(UV) sync --frozen --all-extras

repro: setup
	$(ACTIVATE) dvc repro

test: setup
	$(ACTIVATE) pytest --numprocesses 2 --dist loadfile

lint: setup
	$(ACTIVATE) ruff check . && ruff format --check . && mypy

.tools/bin/uv:
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet uv
