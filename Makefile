PYTHON ?= $(if $(shell command -v python3.14),python3.14,python3)
CORES ?= all
export PATH := $(CURDIR)/.venv/bin:$(PATH)
# Annoy's own flags include -ffast-math, with which Clang makes it crash or find a single neighbour.
# These leave it out. They keep -march=native where Annoy sets it, since that makes it several times faster.
ifeq ($(shell uname -sm),Linux x86_64)
ANNOY_NATIVE = ,-march=native
endif
export ANNOY_COMPILER_ARGS ?= -O3,-std=c++14,-DANNOYLIB_MULTITHREADED_BUILD$(ANNOY_NATIVE)
INSTALL = .venv/bin/pip install --quiet --disable-pip-version-check --constraint constraints.txt
CHECK_PYTHON = import sys; sys.version_info[:2] == (3, 14) or sys.exit("segue needs Python 3.14, \
	and $(PYTHON) is %d.%d. Name another, as in: make run PYTHON=/path/to/python3.14" % sys.version_info[:2])

.PHONY: run test test-long test-cluster bench lint config

run: .venv/installed
	@segue run --cores $(CORES)
	@echo
	@echo 'To have the segue command in this shell, first run: . .venv/bin/activate'

test: lint
	pytest -n 2 --dist loadfile -m 'not long'

test-long: .venv/installed
	pytest -n 2 --dist loadfile -m long

# As root: starts a Slurm of its own, on loopback.
test-cluster: .venv/installed
	tests/cluster/with-slurm pytest tests/cluster/on_slurm.py

bench: .venv/installed
	python -m benchmarks.every_feature results/bench-$$(date +%Y%m%d-%H%M%S) $(BENCH)

# Writes config/*.yaml and the methods' schema from the typed settings.
config:
	PYTHONPATH=workflow python -m segue.pipeline.reference

lint: .venv/installed
	ruff check .
	ruff format --check .
	mypy
	snakefmt --check Snakefile workflow/stages.smk workflow/rules
	snakemake --lint

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c '$(CHECK_PYTHON)'
	@echo 'Installing segue and its dependencies in .venv. The first time, this takes a few minutes.'
	@.venv/bin/python -c '$(CHECK_PYTHON)' 2>/dev/null || $(PYTHON) -m venv --clear .venv
	@$(INSTALL) --force-reinstall --no-cache-dir --no-binary annoy annoy
	@$(INSTALL) --editable '.[dev]'
	@# pip compiles every package but an editable one, and a run starts Python once for each job.
	@.venv/bin/python -m compileall -q workflow/segue
	@touch $@
