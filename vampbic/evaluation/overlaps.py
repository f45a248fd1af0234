"""How the labels of two annotations overlap in time, whatever their boundaries."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import pairwise

from vampbic.segmentation import Annotation

Shared = Mapping[tuple[str, str], float]  # Seconds, by a true label and a found one.


def stretches(
    reference: Annotation, estimate: Annotation
) -> Iterator[tuple[float, set[str], set[str]]]:
    """The length of each stretch in which no label starts or ends, and each side's labels in it."""
    events = sorted(
        (time, step, side, part.label)
        for side, annotation in enumerate((reference, estimate))
        for part in annotation
        if part.label and part.duration
        for time, step in ((part.start, 1), (part.end, -1))
    )
    active = [Counter[str](), Counter[str]()]
    for (time, step, side, label), (following, *_) in pairwise(events):
        active[side] += Counter({label: step})
        yield following - time, set(active[0]), set(active[1])


def shared_time(reference: Annotation, estimate: Annotation) -> Shared:
    shared: dict[tuple[str, str], float] = {}
    for length, true_labels, found_labels in stretches(reference, estimate):
        for pair in ((true, found) for true in true_labels for found in found_labels):
            shared[pair] = shared.get(pair, 0.0) + length
    return shared


def best_partners(shared: Shared) -> dict[str, str]:
    """A true label for each found one that can have one: the pairing that shares most time."""
    if not shared:
        return {}

    from scipy.optimize import linear_sum_assignment

    true, found = (sorted(set(side)) for side in zip(*shared, strict=True))
    table = [[shared.get((row, column), 0.0) for column in found] for row in true]
    pairs = zip(*linear_sum_assignment(table, maximize=True), strict=True)
    return {found[column]: true[row] for row, column in pairs if table[row][column]}
