PYTHON ?= python3
BIN = .venv/bin

.PHONY: demo test test-all lint docs

demo: .venv/installed
	$(BIN)/vampbic segment sample_audio/speech_and_music.ogg -o out

test: .venv/installed-dev
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -m "not slow"

test-all: .venv/installed-dev
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest

docs: .venv/installed
	$(BIN)/python docs/generate.py

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/installed: pyproject.toml $(wildcard vampbic/plugin/bridge/*)
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@
