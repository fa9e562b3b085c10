PYTHON ?= python3
UV := $(shell command -v uv || echo .tools/bin/uv)
ACTIVATE := . .venv/bin/activate &&

.PHONY: setup encoders repro test test-slow lint installed

# --inexact leaves in place what `make encoders` has installed.
setup: $(UV)
	$(UV) sync --frozen --extra dask --inexact
	.venv/bin/python -m compileall -q src # uv compiles only the libraries

# pip follows the user's own settings, so PIP_INDEX_URL can choose PyTorch's build for a CPU or a GPU.
encoders: setup
	$(UV) export --quiet --frozen --no-hashes --no-emit-project --extra encoders --output-file .venv/locked.txt
	.venv/bin/python -m pip install --quiet --constraint .venv/locked.txt torch transformers

repro: setup
	$(ACTIVATE) dvc repro

PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder
test: setup
	$(ACTIVATE) $(PYTEST) -m "not slow"

test-slow: setup
	$(ACTIVATE) $(PYTEST) -m slow

lint: setup
	$(ACTIVATE) ruff check . && ruff format --check . && mypy

# As a user installs it: the wheel, without the lock. RESOLUTION=lowest-direct tries the oldest libraries instead.
RESOLUTION ?= highest
installed: $(UV)
	$(UV) build --quiet --wheel --clear --out-dir dist
	$(UV) venv --quiet --clear --python $(PYTHON) .tools/installed
	$(UV) pip install --quiet --no-config --refresh-package lexshift --compile-bytecode --resolution $(RESOLUTION) \
		--python .tools/installed dist/*.whl --requirements pyproject.toml
	.tools/installed/bin/python -I .ci/installed.py

.tools/bin/uv:
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet uv
