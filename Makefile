PYTHON ?= python3
BIN = .venv/bin

PLATFORMS = manylinux_2_28_x86_64 manylinux_2_28_aarch64 win_amd64 macosx_11_0_x86_64 macosx_11_0_arm64

.PHONY: demo test test-all lint docs wheels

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
	$(BIN)/mypy --platform win32
	$(BIN)/lint-imports

# Each is built from the source archive, so that nothing of one gets into the next.
wheels: .venv/installed-wheels
	for platform in $(PLATFORMS); do \
	    VAMPBIC_PLATFORM=$$platform $(BIN)/python -m build --quiet --no-isolation || exit; \
	done

.venv/installed-wheels: .venv/installed
	$(BIN)/pip install --quiet build lief uv "setuptools>=77" "ziglang>=0.14"
	touch $@

.venv/installed: pyproject.toml setup.py $(wildcard vampbic/plugin/bridge/*.[ch])
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@
