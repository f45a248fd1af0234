"""Whole-process time and peak memory of each method and interface, beside Essentia's own pipeline.

It makes 44.1 kHz stereo test files from FOLDER's audio, and alternates with essentia_sbic.py.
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

import numpy as np
import psutil
import soundfile
import soxr

import vampbic

HERE = Path(__file__).parent
RATE = 44100
VAMPBIC = [sys.executable, "-m", "vampbic"]
LIBRARY = "import sys, vampbic; vampbic.segment(sys.argv[1], method=sys.argv[2])"


def recordings(folder: Path) -> Iterator[np.ndarray]:
    """Round and round, at a new speed each time so that nothing repeats exactly."""
    rng = np.random.default_rng(0)
    paths = sorted(p for p in folder.rglob("*") if p.suffix in (".ogg", ".wav", ".flac", ".mp3"))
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


def measure(command: list[object], environment: dict[str, str]) -> tuple[float, float]:
    """Seconds, and peak megabytes."""
    quiet, peak = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}, 0
    began = time.perf_counter()
    process = psutil.Popen(list(map(str, command)), env=environment, **quiet)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(p.memory_info().rss for p in (process, *process.children(True))))
            process.wait(0.1)
    if process.returncode:
        sys.exit(f"failed: {command}")
    return time.perf_counter() - began, peak / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=HERE.parent / "sample_audio")
    parser.add_argument("--seconds", type=float, nargs="+", default=[30, 3600])
    parser.add_argument("--format", default="flac", choices=["flac", "mp3", "wav"])
    parser.add_argument(
        "--methods", nargs="+", default=[m.name for m in vampbic.METHODS.values() if m.installed]
    )
    parser.add_argument("--interfaces", nargs="+", default=["library", "command", "plugin"])
    parser.add_argument("--files", type=int, default=1, help="so many files in one command")
    parser.add_argument("--steady", action="store_true", help="one steady noise, not FOLDER")
    parser.add_argument("--no-peer", action="store_true", help="it needs 1.1 GB an hour")
    parser.add_argument("--rounds", type=int, default=1)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        environment = os.environ | {"VAMP_PATH": scratch}
        subprocess.run(
            [*VAMPBIC, "plugin", "install", "--dir", work], check=True, stdout=sys.stderr
        )
        pieces = noise() if options.steady else recordings(options.folder)
        print("| Audio | System | Seconds | MB | Peer's time ÷ this |\n|---|---|---|---|---|")
        for seconds in options.seconds:
            folder = work / f"{seconds:g} s"
            folder.mkdir()
            audio, *_ = (
                write(folder / f"{n}.{options.format}", pieces, seconds)
                for n in range(options.files)
            )
            commands = (
                {}
                if options.no_peer
                else {"peer": [sys.executable, HERE / "essentia_sbic.py", audio]}
            )
            for method in options.methods:
                ways = {
                    "library": [sys.executable, "-c", LIBRARY, audio, method],
                    "command": [
                        *VAMPBIC,
                        "segment",
                        folder,
                        "-m",
                        method,
                        "-o",
                        work / "out",
                        "--overwrite",
                    ],
                    "plugin": [shutil.which("vamp-simple-host"), f"vampbic:{method}", audio],
                }
                commands |= {
                    f"{method}, {way}": ways[way] for way in options.interfaces if ways[way][0]
                }
            rounds = [
                [measure(c, environment) for c in commands.values()] for _ in range(options.rounds)
            ]
            times = [median(seconds for seconds, _ in runs) for runs in zip(*rounds, strict=True)]
            for index, name in enumerate(commands):
                memory = max(run[index][1] for run in rounds)
                ratio = "" if options.no_peer else f"{times[0] / times[index]:.2f}"
                print(
                    f"| {folder.name} | {name} | {times[index]:.2f} | {memory:.0f} | {ratio} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
