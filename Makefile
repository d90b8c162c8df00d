PYTHON ?= python3
CORES ?= all
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: run test test-cluster bench lint config

run: .venv/installed
	@segue run --cores $(CORES)
	@echo
	@echo 'To have the segue command in this shell, first run: . .venv/bin/activate'

test: lint
	pytest -n 2 --dist loadfile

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
	test -d .venv || $(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
