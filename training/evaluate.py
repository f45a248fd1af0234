"""Measure the shipped network on the sources that were held out: python -m training.evaluate FOLDER

It needs no PyTorch. The equal error rate is that of telling whether two turns, of 0.7 to 2.1 s,
are of one voice.
"""

import argparse
import csv
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from training.programmes import SOURCES, Programme, Studio, Voice
from training.sources import Source, read_rooms, read_sources
from vampbic.features import network
from vampbic.segmentation import KINDS

PROGRAMMES = 30


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--groups", type=Path, help="rows of a source's name, a tab and its group")
    options = parser.parse_args()
    rows = options.groups.read_text().splitlines() if options.groups else []
    sources = read_sources(options.folder)
    report(sources, read_rooms(options.folder), dict(csv.reader(rows, delimiter="\t")))


def report(sources: Sequence[Source], rooms: Sequence[np.ndarray], named: dict[str, str]) -> None:
    groups: dict[str, list[Source]] = {}
    for source in (source for source in sources if source.held_out):
        collection = source.name.rsplit("/", 1)[0] if source.kind == "speech" else None
        for group in filter(None, (source.kind, collection, named.get(source.name))):
            groups.setdefault(group, []).append(source)
    studio = Studio(sources, rooms)
    print("| Held out | Sources | Equal error, one room | Different rooms | Right kind |")
    print("|---|---|---|---|---|")
    for name, members in sorted(groups.items()):
        if len(members) >= 5:
            together, right = _measure(studio, members, one_room=True)
            apart, _ = _measure(studio, members, one_room=False)
            print(f"| {name} | {len(members)} | {together:.2f} | {apart:.2f} | {right:.2f} |")


def _measure(studio: Studio, sources: Sequence[Source], one_room: bool) -> tuple[float, float]:
    """The equal error rate, and the share of turns that get their kind."""
    rng, rates, right = np.random.default_rng(0), [], []
    for _ in range(PROGRAMMES):
        cast = [Voice(sources[n], 1.0) for n in rng.permutation(len(sources))[:SOURCES]]
        programme = studio.programme(cast, one_room, rng)
        outputs = network.infer(programme.frames, network.trained_layers())
        turns = np.array(
            [outputs[programme.turns == n].mean(0) for n in range(len(programme.voices))]
        )
        used = network.DIMENSIONS if one_room else network.ROOM_FREE
        rates.append(_equal_error(turns[:, :used], programme))
        right.append(np.mean(turns[:, -len(KINDS) :].argmax(axis=1) == programme.kinds))
    return float(np.mean(rates)), float(np.mean(right))


def _equal_error(embeddings: np.ndarray, programme: Programme) -> float:
    unit = embeddings / np.linalg.norm(embeddings, axis=1, keepdims=True)
    pairs = np.triu_indices(len(unit), 1)
    same = np.equal.outer(programme.voices, programme.voices)[pairs]
    same = same[np.argsort((unit @ unit.T)[pairs])]
    rejected, accepted = same.cumsum() / same.sum(), 1 - (~same).cumsum() / (~same).sum()
    return float(np.maximum(rejected, accepted).min())


if __name__ == "__main__":
    main()
