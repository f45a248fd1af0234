"""What segments are called: after their source, their kind, or their place on a tape."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import count, groupby

from vampbic.core.changes import NO_SOURCE, Sources
from vampbic.segmentation import SILENCE, SOURCE_NAMES, Segment


def source_labels(sources: Sources, people: Mapping[int, str]) -> list[str]:
    """For each segment. `people` names some, and the other sources are numbered as they come."""
    labels, numbers = {NO_SOURCE: SILENCE}, {kind: count(1) for kind in SOURCE_NAMES}
    taken, in_turn = set(people.values()), list(enumerate(sources.numbers.tolist()))
    for turn, source in in_turn:
        if turn not in people and source not in labels:
            kind = sources.kinds[source]
            candidates = (f"{SOURCE_NAMES[kind]} {number}" for number in numbers[kind])
            labels[source] = next(label for label in candidates if label not in taken)
    return [people.get(turn) or labels[source] for turn, source in in_turn]


def item_titles(items: Sources) -> list[str]:
    """For each segment, such as "03 Choir". They sort in the order in which they are heard."""
    width = max(2, len(str(len(items.kinds))))
    titles = [f"{n:0{width}} {kind.capitalize()}" for n, kind in enumerate(items.kinds, 1)]
    return [SILENCE if item == NO_SOURCE else titles[item] for item in items.numbers.tolist()]


def kinds_of(sources: Sources) -> list[str]:
    """For each segment."""
    return [SILENCE if n == NO_SOURCE else sources.kinds[n] for n in sources.numbers.tolist()]


def joined(segments: Iterable[Segment], labels: Iterable[str]) -> Iterator[Segment]:
    """The segments under these labels, with neighbours of one label as one."""
    for label, neighbours in groupby(zip(segments, labels, strict=True), lambda pair: pair[1]):
        run = [part for part, _ in neighbours]
        yield replace(run[0], end=run[-1].end, label=label)
