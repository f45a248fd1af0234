"""The settings that suit a folder of labelled audio, and how much that choice is worth."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from vampbic.base.paths import UserPath
from vampbic.base.streams import StreamSpec
from vampbic.errors import LabelError
from vampbic.evaluation.metrics import TOLERANCE, Score, check_tolerance, evaluate
from vampbic.evaluation.references import Corpus, read_corpus
from vampbic.evaluation.systems import usable_methods
from vampbic.methods import METHODS, Settings, find_method
from vampbic.methods.method import HEARING
from vampbic.processes.workers import Failure, Task, Workers
from vampbic.segmentation import Annotation


class Trial(NamedTuple):
    method: str
    parameters: Settings


@dataclass(frozen=True)
class Sweep:
    """`scores` has a score for each trial, for each recording that could be read."""

    corpus: Corpus
    trials: Sequence[Trial]
    scores: Mapping[Path, Sequence[Score]]

    def column(self, trial: int) -> list[Score]:
        return [scores[trial] for scores in self.scores.values()]

    def pooled(self, trial: int) -> Score:
        return sum(self.column(trial), Score())

    @property
    def best(self) -> int:
        """The number of the trial with the best pooled F. The first wins a tie."""
        return max(range(len(self.trials)), key=lambda trial: self.pooled(trial).f)

    @property
    def cross_validated(self) -> Score | None:
        """Each recording, scored with the trial that is best on all the others."""
        if len(self.scores) < 2:
            return None
        totals, held_out = [self.pooled(trial) for trial in range(len(self.trials))], []
        for scores in self.scores.values():
            others = [
                Score(t.hits - s.hits, t.false_alarms - s.false_alarms, t.misses - s.misses).f
                for t, s in zip(totals, scores, strict=True)
            ]
            held_out.append(scores[others.index(max(others))])
        return sum(held_out, Score())

    @property
    def oracle(self) -> Score:
        """Each recording with the trial that errs least on it."""
        best = (min(row, key=lambda s: (-s.f, s.false_alarms)) for row in self.scores.values())
        return sum(best, Score())


def tune(
    folder: str | os.PathLike[str],
    *,
    methods: Sequence[str] = (),
    grid: Mapping[str, Sequence[Any]] | None = None,
    **options: Any,
) -> Sweep:
    """Try each method's defaults, then its declared range and every combination in `grid`.

    With no `methods`, all those are tried that have the parameters in `grid`. The other options
    are those of `sweep`.
    """
    grid = grid or {}
    passed_over: list[str] = []
    chosen = [find_method(name) for name in methods] or usable_methods(passed_over.append)
    if not methods:
        fitting = [m for m in chosen if grid.keys() <= {p.name for p in m.parameters}]
        chosen = fitting or chosen
    trials = [Trial(method.name, {}) for method in chosen]
    for method in chosen:
        values = {p.name: p.tuning for p in method.parameters if p.tuning} | dict(grid)
        for combination in product(*values.values()):
            settings = method.settings(dict(zip(values, combination, strict=True)))
            trials.append(Trial(method.name, {name: settings[name] for name in values}))
    result = sweep(folder, trials, **options)
    result.corpus.notes += passed_over
    return result


def sweep(
    folder: str | os.PathLike[str],
    trials: Iterable[tuple[str, Mapping[str, Any]]],
    *,
    reference: str | os.PathLike[str] | None = None,
    tolerance: float = TOLERANCE,
    jobs: int | None = None,
    progress: Callable[[float], None] | None = None,
) -> Sweep:
    """Score each (method, parameters) on each labelled recording, decoding each only once."""
    check_tolerance(tolerance)
    listed = [Trial(method, dict(parameters)) for method, parameters in trials]
    full = [Trial(name, find_method(name).settings(given)) for name, given in listed]
    corpus = read_corpus(UserPath(folder), UserPath(reference) if reference else None)
    files = list(corpus.references.items())
    tasks = [Task(partial(_scores, audio, labels, full, tolerance)) for audio, labels in files]
    scores = {}
    for done, (number, result) in enumerate(Workers(jobs).run(tasks), 1):
        audio = files[number][0]
        if isinstance(result, Failure):
            corpus.failures.append(result.about(audio))
        else:
            scores[audio], warnings = result
            corpus.notes += [f"{audio}: {warning}" for warning in warnings]
        if progress:
            progress(done / len(tasks))
    if not scores:
        reasons = "".join(f"; {line}" for line in (corpus.failures + corpus.notes)[:3])
        raise LabelError(f"{folder} has no audio with usable reference labels{reasons}")
    return Sweep(corpus, listed, dict(sorted(scores.items())))


def _scores(
    audio: Path, reference: Annotation, trials: list[Trial], tolerance: float
) -> tuple[list[Score], list[str]]:
    """A score for each trial, and the warnings about the audio."""
    from vampbic.features.files import read_recording
    from vampbic.pipeline import analyse, streams_for

    def hearing(settings: Settings) -> tuple[Any, ...]:
        return tuple(settings[parameter.name] for parameter in HEARING)

    wanted: dict[tuple[Any, ...], list[StreamSpec]] = {}
    for name, settings in trials:
        specs = streams_for(METHODS[name], settings, labelled=False)
        wanted.setdefault(hearing(settings), []).extend(specs)
    heard = {key: read_recording(audio, specs, *key) for key, specs in wanted.items()}
    results = (analyse(heard[hearing(s)], METHODS[m], s, labelled=False) for m, s in trials)
    scores = [evaluate(reference, result, tolerance=tolerance) for result in results]
    return scores, list(
        dict.fromkeys(w for recording in heard.values() for w in recording.warnings)
    )
