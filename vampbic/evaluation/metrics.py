"""How well an estimate matches a reference. The reference always comes first."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, replace
from itertools import pairwise

from vampbic.errors import SettingsError
from vampbic.segmentation import Annotation, Segment

TOLERANCE = 0.5
PAPER_TOLERANCE = 1.0  # Of Cheng and Wang's MDR and FAR.
SAME_TIME = 0.0011  # Formats round times to the millisecond at worst.
Span = tuple[float, float]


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

    def figures(self) -> dict[str, float | None]:
        names = "precision recall f mdr far timing_error purity coverage hits false_alarms misses"
        return {name: getattr(self, name) for name in names.split()}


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


def evaluate(reference: Annotation, estimate: Annotation, *, tolerance: float = TOLERANCE) -> Score:
    """Score an estimate's boundaries and labels against the right ones.

    Each change in `reference` is matched with at most one edge of `estimate`, which may be up to
    `tolerance` seconds away. A change is a point, or the whole pause or overlap between two turns.

    >>> truth = Annotation((Segment(0, 5, "Ana"), Segment(5, 9, "Zoë")))
    >>> evaluate(truth, Annotation((Segment(5.2, 5.2), Segment(7, 7)))).precision
    0.5
    """
    check_tolerance(tolerance)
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
    return [time for time in times if abs(time - end) > SAME_TIME]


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
    """Purity's and coverage's sums, over the time that the reference labels."""
    events = sorted(
        (time, step, side, part.label)
        for side, annotation in enumerate((reference, estimate))
        for part in annotation
        if part.label and part.duration
        for time, step in ((part.start, 1), (part.end, -1))
    )
    active = [Counter[str](), Counter[str]()]
    shared: dict[tuple[str, str], float] = {}
    estimated = labelled = 0.0
    for (time, step, side, label), (following, *_) in pairwise(events):
        active[side] += Counter({label: step})
        length = following - time
        labelled += length * len(active[0])
        estimated += length * len(active[1]) * bool(active[0])
        for pair in ((true, found) for true in active[0] for found in active[1]):
            shared[pair] = shared.get(pair, 0.0) + length
    rising = sorted(shared.items(), key=lambda item: item[1])
    return Score(
        pure_time=sum({found: time for (_, found), time in rising}.values()),
        covered_time=sum({true: time for (true, _), time in rising}.values()),
        estimated_time=estimated,
        labelled_time=labelled * bool(estimated),
    )
