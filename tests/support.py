"""Sounds and helpers that the tests share."""

import os
import shutil
import subprocess
import sys
import sysconfig
import time
from functools import cache
from pathlib import Path

import numpy as np
import psutil
import pytest
import soundfile
from click.testing import CliRunner

import vampbic
from vampbic.cli import cli

ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "sample_audio"
SPEAKERS = SAMPLES / "speakers.ogg"
RATE = 16000
COMMAND = [sys.executable, "-m", "vampbic"]
PAPER_METHODS = [name for name in vampbic.METHODS if name not in ("auto", "conversation")]


def needs(*programs):
    """Skips without them, except in CI, where that is a failure."""
    missing = [name for name in programs if not shutil.which(name)]
    if missing and os.environ.get("VAMPBIC_REQUIRE_HOSTS"):
        pytest.fail(f"{missing[0]} isn't installed")
    if missing:
        pytest.skip(f"needs {missing[0]}")


@cache
def speech():
    samples = soundfile.read(SPEAKERS, dtype="float32")[0]
    samples.flags.writeable = False
    return samples


@cache
def expected():
    return vampbic.segment(SPEAKERS)


def coloured(seed, *turns):
    """Noise through a different filter for each (source, seconds)."""
    rng = np.random.default_rng(seed)
    filters = np.random.default_rng(99).normal(size=(8, 12)) / 40
    pieces = [np.convolve(rng.normal(size=int(s * RATE)), filters[k], "same") for k, s in turns]
    return np.concatenate(pieces).astype(np.float32)


def gaussian_frames(seed, lengths, dimensions=6):
    rng = np.random.default_rng(seed)
    parts = [
        rng.normal(size=(n, dimensions)) * rng.uniform(0.5, 2, dimensions) + 2 * (k % 2)
        for k, n in enumerate(lengths)
    ]
    return np.vstack(parts).astype(np.float32)


def encode(path, *options, source=SPEAKERS):
    needs("ffmpeg")
    command = ["ffmpeg", "-v", "error", "-y", "-i", source, *map(str, options), f"file:{path}"]
    subprocess.run(command, check=True)
    return path


def run(*arguments, **options):
    command = [*COMMAND, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
    assert "Traceback" not in done.stderr, done.stderr
    return done


def invoke(*arguments):
    """Like `run`, but in this process, which spares a second of imports."""
    result = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
    return subprocess.CompletedProcess(arguments, result.exit_code, result.stdout, result.stderr)


def listing(folder):
    found = (path for path in folder.rglob("*") if path.is_file())
    return sorted(str(p.relative_to(folder)) for p in found if p.name != ".vampbic-record.jsonl")


def copies(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(SPEAKERS, folder / name)
    return folder


def sdk_headers():
    """The folder of the Vamp SDK's vamp/vamp.h."""
    for folder in (sysconfig.get_path("platlib") + "/vamp-plugin-sdk", "/usr/include"):
        if Path(folder, "vamp", "vamp.h").exists():
            return folder
    return needs("the Vamp SDK")


def finds_the_speakers(result, shift=0.0):
    """Every true change within 0.25 s, and nothing else but the edges of silences."""
    true = [part.start - 0.1 + shift for part in vampbic.load(SPEAKERS.with_suffix(".txt"))][1:]
    pairs = zip(result, result.segments[1:], strict=False)
    found = [b.start for a, b in pairs if "silence" not in (a.label, b.label)]
    return found == pytest.approx(true, abs=0.25)


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
