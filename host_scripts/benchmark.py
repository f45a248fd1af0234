"""Whole-process time and peak memory of each method and interface, beside Essentia's own pipeline.

It makes 44.1 kHz stereo test files from FOLDER's audio, and alternates with the peer.
Memory is that of all processes together. The plugin runs in vamp-simple-host, if that is installed.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import cycle
from pathlib import Path
from statistics import median
from threading import Thread

import numpy as np
import psutil
import soundfile
import soxr

import vampbic

HERE = Path(__file__).parent
RATE = 44100
SUFFIXES = (".flac", ".mp3", ".ogg", ".opus", ".wav")
VAMPBIC = [sys.executable, "-m", "vampbic"]
LIBRARY = "import sys, vampbic; vampbic.segment(sys.argv[1], method=sys.argv[2])"
Command = list[object]


def recordings(folder: Path) -> Iterator[np.ndarray]:
    """Round and round, at a new speed each time so that nothing repeats exactly."""
    rng = np.random.default_rng(0)
    paths = sorted(p for p in folder.rglob("*") if p.suffix in SUFFIXES)
    for path in cycle(paths):
        samples, rate = soundfile.read(path, dtype="float32", always_2d=True)
        yield soxr.resample(samples[:, 0], rate * rng.uniform(0.97, 1.03), RATE)


def noise() -> Iterator[np.ndarray]:
    rng = np.random.default_rng(0)
    while True:
        yield 0.003 * rng.standard_normal(60 * RATE, np.float32)


def write(path: Path, pieces: Iterator[np.ndarray], seconds: float) -> Path:
    """Two channels that really differ: identical ones would be cheaper to decode."""
    left, hiss = int(seconds * RATE), next(noise()) / 6
    with soundfile.SoundFile(path, "w", RATE, 2) as file:
        while left:
            piece = next(pieces)[:left]
            other = 0.8 * np.roll(piece, 40) + np.resize(hiss, len(piece))
            file.write(np.c_[piece, other].clip(-1, 1))
            left -= len(piece)
    return path


def measure(command: Command, environment: dict[str, str]) -> tuple[float, float]:
    """Seconds, and peak megabytes."""
    quiet, peak = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}, 0
    os.sync()  # Or this run would wait for the last one's files to reach the disk.
    began = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), env=environment, **quiet)
    ended = Thread(target=process.wait)  # A poll would notice it late.
    ended.start()
    while ended.is_alive():
        with suppress(psutil.Error):
            peak = max(peak, sum(p.memory_info().rss for p in psutil.Process().children(True)))
        ended.join(0.1)
    if process.returncode:
        sys.exit(f"failed: {command}")
    return time.perf_counter() - began, peak / 1e6


def compare(title: str, commands: dict[str, Command], rounds: int, **environment: str) -> None:
    """Print a row for each command. The first is the peer, and they take turns in every round."""
    variables = os.environ | environment
    runs = [[measure(command, variables) for command in commands.values()] for _ in range(rounds)]
    times, memory = np.transpose(runs)
    for name, own, megabytes in zip(commands, times, memory, strict=True):
        ratios = times[0] / own
        spread = f"{ratios.min():.2f} to {ratios.max():.2f}"
        cells = f"{median(own):.2f}", f"{median(times[0]) / median(own):.2f}", spread
        print(f"| {title} | {name} | {' | '.join(cells)} | {megabytes.max():.0f} |", flush=True)


def print_heading() -> None:
    print("| Audio | System | Seconds | Ratio | Spread | MB |\n|---|---|---|---|---|---|")


def interfaces(audio: Path, method: str) -> dict[str, Command]:
    output = ["-o", audio.parent.with_name("out"), "--overwrite"]
    ways: dict[str, Command] = {
        "library": [sys.executable, "-c", LIBRARY, audio, method],
        "command": [*VAMPBIC, "segment", audio.parent, "-m", method, *output],
        "plugin": [shutil.which("vamp-simple-host"), f"vampbic:{method}", audio],
    }
    return {way: command for way, command in ways.items() if command[0]}


def main() -> None:
    installed = [method.name for method in vampbic.METHODS.values() if method.installed]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=HERE.parent / "sample_audio")
    parser.add_argument("--seconds", type=float, nargs="+", default=[30, 3600])
    parser.add_argument("--format", default="flac", choices=["flac", "mp3", "wav"])
    parser.add_argument("--methods", nargs="+", default=installed)
    parser.add_argument("--interfaces", nargs="+", default=["library", "command", "plugin"])
    parser.add_argument("--files", type=int, default=1, help="so many files in one command")
    parser.add_argument("--steady", action="store_true", help="one steady noise, not FOLDER")
    parser.add_argument("--peer", type=Path, default=HERE / "essentia_sbic.py", help="its script")
    parser.add_argument("--no-peer", action="store_true", help="it needs 1.1 GB an hour")
    parser.add_argument("--rounds", type=int, default=1)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        install = [*VAMPBIC, "plugin", "install", "--dir", scratch]
        subprocess.run(install, check=True, capture_output=True)
        pieces = noise() if options.steady else recordings(options.folder)
        print_heading()
        for seconds in options.seconds:
            folder = Path(scratch, f"{seconds:g} s")
            folder.mkdir()
            paths = (folder / f"{number}.{options.format}" for number in range(options.files))
            audio, *_ = (write(path, pieces, seconds) for path in paths)
            commands = {} if options.no_peer else {"peer": [sys.executable, options.peer, audio]}
            for method in options.methods:
                ways = interfaces(audio, method).items()
                commands |= {f"{method}, {way}": c for way, c in ways if way in options.interfaces}
            compare(folder.name, commands, options.rounds, VAMP_PATH=scratch)


if __name__ == "__main__":
    main()
