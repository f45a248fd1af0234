"""How well an estimate matches a reference. The reference always comes first."""

import math
import os
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, replace
from itertools import pairwise

from vampbic.adapters import load
from vampbic.errors import SettingsError
from vampbic.evaluation.overlaps import best_partners, shared_time, stretches
from vampbic.segmentation import SILENCE, Annotation, Segment

TOLERANCE = 0.5
PAPER_TOLERANCE = 1.0  # Of Cheng and Wang's MDR and FAR.
SAME_TIME = 0.0011  # Formats round times to the millisecond at worst.
Span = tuple[float, float]
Labels = Annotation | str | os.PathLike[str]


@dataclass(frozen=True)
class Score:
    """Counts and sums. Adding scores pools them."""

    hits: int = 0
    false_alarms: int = 0
    misses: int = 0
    duration: float = 0.0
    total_error: float = 0.0
    loose_misses: int = 0  # By the paper's rule, which isn't one to one.
    loose_false_alarms: int = 0
    pure_time: float = 0.0
    covered_time: float = 0.0
    estimated_time: float = 0.0
    labelled_time: float = 0.0
    spoken_time: float = 0.0  # Of all the reference's sources, added.
    wrong_time: float = 0.0  # Missed, false or given to the wrong source.

    def __repr__(self) -> str:
        return f"Score(F={self.f:.3f}, precision={self.precision:.3f}, recall={self.recall:.3f})"

    def __add__(self, other: "Score") -> "Score":
        return Score(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))

    @property
    def precision(self) -> float:
        return _ratio(self.hits, self.hits + self.false_alarms, float(not self.misses))

    @property
    def recall(self) -> float:
        return _ratio(self.hits, self.hits + self.misses, 1.0)

    @property
    def f(self) -> float:
        return _ratio(2 * self.hits, 2 * self.hits + self.false_alarms + self.misses, 1.0)

    @property
    def mdr(self) -> float:
        return _ratio(self.loose_misses, self.hits + self.misses, 0.0)

    @property
    def far(self) -> float:
        false = self.loose_false_alarms
        return _ratio(false, self.hits + self.misses + false, 0.0)

    @property
    def timing_error(self) -> float | None:
        """The hits' mean distance from their changes, in seconds."""
        return self.total_error / self.hits if self.hits else None

    @property
    def purity(self) -> float | None:
        return self.pure_time / self.estimated_time if self.estimated_time else None

    @property
    def coverage(self) -> float | None:
        return self.covered_time / self.labelled_time if self.estimated_time else None

    @property
    def der(self) -> float | None:
        """The diarization error rate, with overlaps scored and no collar."""
        return self.wrong_time / self.spoken_time if self.spoken_time else None

    def figures(self) -> dict[str, float | None]:
        names = "precision recall f mdr far timing_error purity coverage hits false_alarms misses"
        return {name: getattr(self, name) for name in [*names.split(), "der"]}


def _ratio(part: float, whole: float, otherwise: float) -> float:
    return part / whole if whole else otherwise


def weighted(scores: Sequence[Score]) -> dict[str, float]:
    """Precision, recall and F averaged over files by duration, as the singer-turn paper does."""
    total = sum(score.duration for score in scores)
    weights = [_ratio(score.duration, total, 1 / len(scores)) for score in scores]
    return {
        name: sum(w * getattr(score, name) for w, score in zip(weights, scores, strict=True))
        for name in ("precision", "recall", "f")
    }


def check_tolerance(tolerance: float) -> None:
    if not 0 <= tolerance <= 3600:
        raise SettingsError(f"tolerance must be 0 to 3600 s, not {tolerance}")


def evaluate(reference: Labels, estimate: Labels, *, tolerance: float = TOLERANCE) -> Score:
    """Score an estimate's boundaries and labels against the right ones. Each may be a label file.

    Each change in `reference` is matched with at most one edge of `estimate`, which may be up to
    `tolerance` seconds away. A change is a point, or the whole pause or overlap between two turns.
    If either is the result for an excerpt, only that stretch is scored.

    >>> truth = Annotation((Segment(0, 5, "Ana"), Segment(5, 9, "Zoë")))
    >>> evaluate(truth, Annotation((Segment(5.2, 5.2), Segment(7, 7)))).precision
    0.5
    """
    check_tolerance(tolerance)
    reference = reference if isinstance(reference, Annotation) else load(reference)
    estimate = estimate if isinstance(estimate, Annotation) else load(estimate)
    if excerpts := [labels for labels in (reference, estimate) if labels.is_excerpt]:
        span = max(each.start for each in excerpts), min(each.duration for each in excerpts)
        reference, estimate = _within(reference, *span), _within(estimate, *span)
    changes, asides = changes_in(reference)
    times = _candidates(estimate, changes, tolerance)
    pairs = matches(changes, times, tolerance)
    spare = [time for index, time in enumerate(times) if index not in pairs]
    excused = _shared_inner_edges(reference, estimate, tolerance)
    spare = [time for time in spare if time not in excused]
    loose = _far_from(changes + asides, [t for t in times if t not in excused], PAPER_TOLERANCE)
    return replace(
        _label_times(reference, estimate),
        hits=len(pairs),
        false_alarms=len(_far_from(asides, spare, tolerance)),
        misses=len(changes) - len(pairs),
        duration=max(reference.duration, estimate.duration),
        total_error=sum(_distance(span, times[index]) for index, span in pairs.items()),
        loose_misses=sum(not _near(span, times, PAPER_TOLERANCE) for span in changes),
        loose_false_alarms=len(loose),
    )


def _within(annotation: Annotation, start: float, end: float) -> Annotation:
    """What lies between two times, counted from the first."""
    inside = (p for p in annotation if p.end > start + SAME_TIME and p.start < end - SAME_TIME)
    return Annotation(
        tuple(
            replace(p, start=max(p.start - start, 0), end=min(p.end, end) - start) for p in inside
        )
    )


def changes_in(annotation: Annotation) -> tuple[list[Span], list[Span]]:
    """Where the changes lie, and the asides: remarks wholly inside another's turn.

    A change is the pause or overlap between two turns, or a point. An aside is not asked for,
    and finding it is no false alarm.
    """
    turns, asides = _turns(annotation)
    changes = [(min(a.end, b.start), max(a.end, b.start)) for a, b in pairwise(turns)]
    marked = sorted(part.start for part in annotation if not part.duration)
    points = [time for time in edges(annotation) if _near((time, time), marked, SAME_TIME)]
    return sorted(changes + [(t, t) for t in _far_from(changes, points, SAME_TIME)]), asides


def _turns(annotation: Annotation) -> tuple[list[Segment], list[Span]]:
    """The regions, with neighbours of one label joined, and the asides among them."""
    turns: list[Segment] = []
    asides, ordered = [], sorted(annotation, key=lambda part: (part.start, -part.end))
    for part in (part for part in ordered if part.duration):
        if turns and part.label and part.label == turns[-1].label:
            turns[-1] = replace(turns[-1], end=max(part.end, turns[-1].end))
        elif turns and part.end <= turns[-1].end:
            asides.append((part.start, part.end))
        else:
            turns.append(part)
    return turns, asides


def edges(estimate: Annotation) -> list[float]:
    """Every start and end, except 0 and the end of the last region."""
    end = max((part.end for part in estimate if part.duration), default=math.inf)
    times = _distinct(time for part in estimate for time in (part.start, part.end))
    return [t for t in times if abs(t - end) > SAME_TIME]


def _candidates(estimate: Annotation, changes: Sequence[Span], tolerance: float) -> list[float]:
    """An estimate's edges. Its own pause or overlap at a true change counts once, by its start."""
    times, starts = edges(estimate), [turn.start for turn in _turns(estimate)[0]]
    own_pauses = [span for span in changes_in(estimate)[0] if span[1] - span[0] > SAME_TIME]
    firsts, repeated = [first for first, _ in own_pauses], []
    for change in changes:
        for pause in (own_pauses[index] for index in _near(change, firsts, tolerance)):
            if _distance(change, pause[1]) <= tolerance:
                inside = (times[index] for index in _near(pause, times, SAME_TIME))
                repeated += [(t, t) for t in inside if not _near((t, t), starts, SAME_TIME)]
    return _far_from(repeated, times, SAME_TIME)


def _shared_inner_edges(
    reference: Annotation, estimate: Annotation, tolerance: float
) -> set[float]:
    """An estimate's edges that it doesn't call a change, where the reference has such an edge too.

    They are where the first turn starts, and where one source pauses and goes on.
    """

    def inner_edges(annotation: Annotation) -> list[float]:
        outer = [(time, time) for change in changes_in(annotation)[0] for time in change]
        return _far_from(outer, edges(annotation), SAME_TIME)

    true = inner_edges(reference)
    return {time for time in inner_edges(estimate) if _near((time, time), true, tolerance)}


def matches(changes: Sequence[Span], times: Sequence[float], tolerance: float) -> dict[int, Span]:
    """A largest one-to-one matching, as the change for the index of each matched time."""
    pairs: dict[int, Span] = {}
    for span in sorted(changes, key=lambda span: span[1]):
        index = next((i for i in _near(span, times, tolerance) if i not in pairs), None)
        if index is not None:
            pairs[index] = span
    # Taking the earliest makes the matching largest; the nearest free one makes the error fair.
    for index in sorted(pairs, reverse=True):
        span = pairs.pop(index)
        free = (i for i in _near(span, times, tolerance) if i not in pairs)
        pairs[min(free, key=lambda i: _distance(span, times[i]))] = span
    return pairs


def _distinct(times: Iterable[float]) -> list[float]:
    return [b for a, b in pairwise([0.0, *sorted(times)]) if b - a > SAME_TIME]


def _distance(span: Span, time: float) -> float:
    return max(span[0] - time, time - span[1], 0.0)


def _near(span: Span, times: Sequence[float], tolerance: float) -> range:
    reach = tolerance + 1e-9
    return range(bisect_left(times, span[0] - reach), bisect_right(times, span[1] + reach))


def _far_from(spans: Iterable[Span], times: Sequence[float], tolerance: float) -> list[float]:
    near = {index for span in spans for index in _near(span, times, tolerance)}
    return [time for index, time in enumerate(times) if index not in near]


def _label_times(reference: Annotation, estimate: Annotation) -> Score:
    """The sums for the DER and, over the time that the reference labels, purity and coverage."""
    estimated = labelled = spoken = compared = 0.0
    for length, true, found in stretches(reference, estimate):
        labelled += length * len(true)
        estimated += length * len(found) * bool(true)
        spoken += length * len(true - {SILENCE})
        compared += length * max(len(true - {SILENCE}), len(found - {SILENCE}))
    shared = shared_time(reference, estimate)
    rising = sorted(shared.items(), key=lambda item: item[1])
    sounding = {pair: time for pair, time in shared.items() if SILENCE not in pair}
    right = sum(shared[true, found] for found, true in best_partners(sounding).items())
    has_labels = any(part.label and part.duration for part in estimate)
    return Score(
        pure_time=sum({found: time for (_, found), time in rising}.values()),
        covered_time=sum({true: time for (true, _), time in rising}.values()),
        estimated_time=estimated,
        labelled_time=labelled * bool(estimated),
        spoken_time=spoken * (has_labels or not estimate),
        wrong_time=max(0.0, compared - right) * (has_labels or not estimate),
    )
