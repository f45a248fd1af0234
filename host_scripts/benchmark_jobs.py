"""Whole-process time and peak memory of the jobs around an analysis.

`split` is timed beside FFmpeg's segment muxer, `--by item` and `--voices` beside the default
analysis, and each format beside Audacity's labels.
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

import vampbic
from benchmark import HERE, VAMPBIC, Command, compare, print_heading, recordings, write
from vampbic import Annotation, Segment
from vampbic.adapters import FORMATS

SAMPLES = HERE.parent / "sample_audio"
CLIP = 30  # Seconds.
SPLIT = "import sys, vampbic; vampbic.split(*sys.argv[1:3], labels=sys.argv[3], overwrite=True)"


def labels(path: Path, count: int, seconds: float) -> Path:
    parts = (Segment(n * seconds, (n + 1) * seconds, f"Speaker {n % 5 + 1}") for n in range(count))
    vampbic.save(Annotation(tuple(parts)), path, overwrite=True)
    return path


def splitting(audio: Path, seconds: float) -> dict[str, Command]:
    cuts = labels(audio.with_suffix(".txt"), round(seconds / CLIP), CLIP)
    muxer = ["-f", "segment", "-segment_time", CLIP, "-c", "copy", audio.with_stem("%d")]
    return {
        "FFmpeg": ["ffmpeg", "-nostdin", "-y", "-i", audio, *muxer],
        "split": [*VAMPBIC, "split", audio, "--labels", cuts, "-o", audio.parent, "--overwrite"],
        "split, library": [sys.executable, "-c", SPLIT, audio, audio.with_name("clips"), cuts],
    }


def analyses(audio: Path) -> dict[str, Command]:
    (people := audio.with_name("people")).mkdir(exist_ok=True)
    shutil.copy(SAMPLES / "speakers.ogg", people)
    segment = [*VAMPBIC, "segment", audio]
    return {
        "segment": segment,
        "--by item": [*segment, "--by", "item"],
        "--voices": [*segment, "--voices", people],
    }


def conversions(audio: Path, rows: int) -> dict[str, Command]:
    """A cue sheet holds too few rows, and a picture is of the audio."""
    source, commands = labels(audio.with_name("rows.txt"), rows, 1), dict[str, Command]()
    for name in (name for name in FORMATS if name not in ("cue", "png")):
        path = audio.with_name(f"written{FORMATS[name].suffixes[0]}")
        commands[f"write {name}"] = [*VAMPBIC, "convert", source, path, "--audio", audio]
        if FORMATS[name].readable:
            commands[f"read {name}"] = [*VAMPBIC, "convert", path, audio.with_name("read.txt")]
    commands = {name: [*command, "--overwrite"] for name, command in commands.items()}
    return commands | {"summary": [*VAMPBIC, "summary", source]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=SAMPLES)
    parser.add_argument("--seconds", type=float, nargs="*", default=[30, 3600])
    parser.add_argument("--rows", type=int, nargs="*", default=[10, 20_000])
    parser.add_argument("--format", default="wav", choices=["flac", "mp3", "wav"])
    parser.add_argument("--rounds", type=int, default=1)
    options = parser.parse_args()
    print_heading()
    with tempfile.TemporaryDirectory() as scratch:
        audio = Path(scratch, f"audio.{options.format}")
        for seconds in options.seconds:
            write(audio, recordings(options.folder), seconds)
            compare(f"{seconds:g} s", splitting(audio, seconds), options.rounds)
            compare(f"{seconds:g} s", analyses(audio), options.rounds)
        write(audio, recordings(options.folder), 1)
        for rows in options.rows:
            compare(f"{rows} rows", conversions(audio, rows), options.rounds)


if __name__ == "__main__":
    main()
