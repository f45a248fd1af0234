"""Score the tuning corpora with their own yardsticks, and fail on a drop.

usage: accuracy.py FOLDER [--unedited DIR] [METHOD...]

FOLDER holds corpus/, unedited/, items/, score.py and score_kinds.py. The singing in unedited/ has
only its labels there; DIR is a copy to which its audio has been restored.
"""

import argparse
import importlib
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from vampbic import ModelError
from vampbic.features.models import model_file

SPLICED = {"news": 0.95, "talk": 0.95, "singers": 0.86, "choir": 0.94}
# By corpus, then by method and its options. False alarms a minute on `steady` have a ceiling.
FLOORS = {
    "corpus": {
        "auto": SPLICED | {"natural": 0.65, "mean": 0.88},
        "conversation": SPLICED | {"natural": 0.75, "mean": 0.89},
        "dcap": {"mean": 0.58},
        "growing": {"mean": 0.55},
        "sequential": {"mean": 0.53},
    },
    "unedited": {
        "auto": {"speech": 0.6, "calls": 0.9, "singing": 0.93},
        "conversation": {"speech": 0.78, "calls": 0.94, "singing": 0.93},
        "auto --by kind": {"speech": 0.97, "solo": 0.75, "choir": 0.75},
    },
    "items": {
        "auto --by kind": {"kinds": 0.96, "speech or not": 0.97},
        "auto --by item": {"tapes": 0.93},
    },
}
STEADY = {"auto": 0.5, "conversation": 0.5}


def loudly(message: str) -> None:
    print(f"\n{'!' * 100}\nSKIPPED: {message}\n{'!' * 100}", flush=True)


def with_audio(corpus: Path, scratch: Path) -> Path:
    """A copy of the corpus without the kinds of which it has only labels."""
    for kind in (path for path in corpus.iterdir() if path.is_dir()):
        if all(path.suffix == ".txt" for path in kind.iterdir()):
            loudly(f"the floors on {corpus.name}/{kind.name}, whose audio isn't there")
        else:
            shutil.copytree(kind, scratch / corpus.name / kind.name, copy_function=shutil.copyfile)
    return scratch / corpus.name


def figures(corpus: Path, system: str) -> dict[str, float]:
    yardstick = "score_kinds" if "--by kind" in system else "score"
    with tempfile.TemporaryDirectory() as found:
        options = ["-m", *system.split(), "-f", "audacity", "-o", found]
        done = subprocess.run(
            [sys.executable, "-m", "vampbic", "segment", corpus, *options], capture_output=True
        )
        if done.returncode:
            sys.exit(done.stderr.decode())
        if "--by item" in system:  # Within 1 s, and without the silences.
            for path in Path(found).rglob("*.txt"):
                path.write_text(re.sub(r"(?m)^.*\tsilence\n", "", path.read_text()))
            return importlib.import_module("score").score(corpus, Path(found), 1.0)
        return getattr(importlib.import_module(yardstick), yardstick)(corpus, Path(found))


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("methods", nargs="*")
    parser.add_argument("--unedited", type=Path)
    options = parser.parse_intermixed_args()
    if not (options.folder / "score.py").exists():
        return loudly(f"every accuracy floor, since the corpora aren't in {options.folder}")
    sys.path.append(str(options.folder))
    methods = set(options.methods or FLOORS["corpus"])
    try:
        model_file()
    except ModelError as error:
        loudly(f"conversation's floors: {error}")
        methods.discard("conversation")

    drops = []
    with tempfile.TemporaryDirectory() as scratch:
        for name, systems in FLOORS.items():
            given = options.unedited if name == "unedited" else None
            corpus = with_audio(given or options.folder / name, Path(scratch))
            for system in (system for system in systems if system.split()[0] in methods):
                if (
                    name == "unedited"
                    and "--by kind" in system
                    and not (corpus / "singing").exists()
                ):
                    loudly(f"{system} on {name}, whose yardstick needs the singing")
                    continue
                print(f"\n{system} on {name}", flush=True)
                found = figures(corpus, system)
                low = [key for key, floor in systems[system].items() if found.get(key, 1) < floor]
                if found.get("steady", 0) > STEADY.get(system, float("inf")):
                    low.append("steady")
                drops += [f"{system} on {name}: {key}" for key in low]
    return sys.exit(f"accuracy dropped in {', '.join(drops)}" if drops else None)


if __name__ == "__main__":
    main()
