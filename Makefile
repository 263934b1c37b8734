PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready

.PHONY: setup test lint report reports docs bench calibrate

setup: $(READY)

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

test: $(READY)
	$(BIN)/pytest --numprocesses auto --dist worksteal

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

report: $(READY)
	$(BIN)/evobounds check --controls --out build/report

# The Markdown forms that the repository keeps.
reports: $(READY)
	rm -rf build/report build/experiments
	$(MAKE) report
	$(BIN)/evobounds reproduce --out build/experiments
	rm -rf reports
	mkdir -p reports/catalogue reports/experiments
	cp -r build/report/report.md build/report/report-figures reports/catalogue
	cp -r build/experiments/report.md build/experiments/report-figures reports/experiments

docs: $(READY)
	$(BIN)/python docs/generate.py

calibrate: $(READY)
	$(BIN)/python -m benchmarks.verdicts
	$(BIN)/python -m benchmarks.calibration
	$(BIN)/python -m benchmarks.conformance
	$(BIN)/python -m benchmarks.fitting
	$(BIN)/python -m benchmarks.real_classes
	$(BIN)/python -m benchmarks.planted_faults

bench: $(READY)
	$(BIN)/python -m benchmarks
