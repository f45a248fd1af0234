"""Blocks in, Segmentation out: the one path for the library, the command line and the plugin."""

import os
import pkgutil
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from vampbic.audio.blocks import Block, array_blocks
from vampbic.base.arrays import Floats
from vampbic.base.streams import RATE, StreamSpec
from vampbic.core.changes import NO_SOURCE, Changes, Sources
from vampbic.errors import SettingsError, naming
from vampbic.features import Recording, extract
from vampbic.methods import DEFAULT, METHODS, Method, Settings, find_method
from vampbic.processes.isolated import Progress, call_in_child
from vampbic.segmentation import SILENCE, SOURCE_NAMES, Curve, Segment, Segmentation

WORTH_A_PROCESS = 300.0  # Seconds of audio.
MOST_WARNINGS = 20
NEARLY_SPLIT = "one source here may be two; if you know how many there are, give --sources"
LABELLER = METHODS[DEFAULT]  # Names the sources for a method that finds only boundaries.


def segment(
    audio: str | os.PathLike[str] | ArrayLike,
    *,
    sample_rate: int | None = None,
    method: str = DEFAULT,
    progress: Progress | None = None,
    **parameters: Any,
) -> Segmentation:
    """Find where a recording changes, and which source fills each segment.

    Args:
        audio: A sound or video file, or samples. Of two axes, the shorter is the channels.
        sample_rate: The rate of the samples, in Hz. A file states its own.
        method: A name in `METHODS`.
        progress: Is called with the share of a file that has been read, from 0 to 1.
        parameters: The method's parameters, such as `sensitivity`, `shortest` and `sources`.
            With `by="kind"`, neighbours of one kind are joined, and labelled with it.

    Returns:
        Segments that tile the recording. A source that returns has the same label. The result's
        `warnings` say what was wrong with a damaged file.

    Raises:
        AudioError: The audio can't be read, or is past a limit.
        SettingsError: The method or a parameter is unknown, or a value is out of range.
        ModelError: The method needs a model that can't be had.

    >>> hiss = np.random.default_rng(0).normal(size=48000)
    >>> [part.label for part in segment(np.r_[hiss, 0 * hiss], sample_rate=16000)]
    ['Noise 1', 'silence']
    """
    chosen = find_method(method)
    settings = chosen.settings(parameters)
    if not isinstance(audio, str | os.PathLike):
        if sample_rate is None:
            raise SettingsError("samples need their sample_rate")
        return segment_blocks(array_blocks(audio, sample_rate), chosen, settings)
    if sample_rate is not None:
        raise SettingsError("sample_rate is for samples; a file states its own")
    work = partial(_segment_file, Path(audio), chosen, settings)
    # The matrices are small, so BLAS's threads only spin beside ours, and can double the time.
    # They are the caller's to set, but a child process has just one.
    if os.environ.get("OPENBLAS_NUM_THREADS") != "1" and _is_long(Path(audio), settings):
        return call_in_child(work, progress)
    return work(progress)


def _is_long(path: Path, settings: Settings) -> bool:
    from vampbic.audio.tracks import read_header

    return read_header(path, int(settings["track"])).duration > WORTH_A_PROCESS


def _segment_file(
    path: Path, method: Method, settings: Settings, progress: Progress | None
) -> Segmentation:
    hearing = method.settings_for("audio", settings)
    recording = read_recording(path, _streams(method, settings), progress=progress, **hearing)
    return replace(analyse(recording, method, settings), source=path.absolute())


def segment_blocks(
    blocks: Iterable[Block], method: Method, settings: Settings, padding: float = 0.0
) -> Segmentation:
    """Up to `padding` seconds of the zeros at the end are taken not to be the recording's."""
    recording = extract(blocks, _streams(method, settings), int(settings["channel"]), padding)
    return analyse(recording, method, settings)


def read_recording(
    path: Path,
    specs: Iterable[StreamSpec],
    channel: int = 0,
    track: int = 0,
    progress: Progress | None = None,
) -> Recording:
    """A file's streams, which can be analysed with any settings that need no others."""
    # A plugin's host does its own decoding, and is spared these imports.
    from vampbic.audio.decoding import read_blocks
    from vampbic.audio.prefetch import prefetched_blocks
    from vampbic.audio.tracks import read_header

    duration, warnings = read_header(path, track).duration, list[str]()
    read = prefetched_blocks if duration > WORTH_A_PROCESS else read_blocks
    with naming(path), closing(read(path, track, warnings.append)) as blocks:
        recording = extract(_reported(blocks, duration, progress), specs, channel)
    return replace(recording, warnings=_shortened(warnings))


def analyse(
    recording: Recording, method: Method, settings: Settings, labelled: bool = True
) -> Segmentation:
    """Without `labelled`, a method that finds only boundaries is spared the clustering."""
    found = _find_changes(recording, method, settings)
    edges = np.r_[0, found.times.round(6), recording.duration]
    confidences = [None, *found.confidences.round(4).tolist()]
    by_source = settings["by"] == "source"
    sources = found.sources
    if sources is None and (labelled or not by_source):
        sources = _main_sources(recording, edges)
    names = _labels_and_kinds(sources) if sources else [("", None)] * len(confidences)
    segments = [
        Segment(start, end, label, confidence, kind)
        for (start, end), confidence, (label, kind) in zip(
            pairwise(edges.tolist()), confidences, names, strict=True
        )
    ]
    curve_grid = found.grid.coarsened(found.curve_step)
    return Segmentation(
        tuple(segments if by_source else _joined_by_kind(segments)),
        recording.sample_rate,
        method=method.name,
        parameters=settings,
        curve=Curve(curve_grid.origin, curve_grid.hop, tuple(found.curve.round(4).tolist())),
        warnings=recording.warnings,
        hint=NEARLY_SPLIT if by_source and sources and sources.nearly_split else None,
    )


def warm_up(method: Method, **parameters: Any) -> None:
    """Load, or compile, every kernel that the method uses."""
    noise = np.random.default_rng(0).normal(size=8 * RATE)
    segment(np.r_[noise, np.diff(noise), noise], sample_rate=RATE, method=method.name, **parameters)


def _streams(method: Method, settings: Settings) -> list[StreamSpec]:
    return method.streams(settings) + LABELLER.streams(LABELLER.settings({}))


def _find_changes(recording: Recording, method: Method, settings: Settings) -> Changes:
    detector = pkgutil.resolve_name(f"vampbic.core.{method.code}")
    streams = (recording.streams[spec] for spec in method.streams(settings))
    found: Changes = detector(**method.settings_for("core", settings)).find_changes(*streams)
    return found


def _main_sources(recording: Recording, edges: Floats) -> Sources:
    """The source that fills most of each segment."""
    found = _find_changes(recording, LABELLER, LABELLER.settings({}))
    assert found.sources is not None
    changes, sources = found.times, []
    for start, end in pairwise(edges):
        first, last = np.searchsorted(changes, [start, end])
        lengths = np.diff([start, *changes[first:last], end])
        totals = np.bincount(found.sources.numbers[first : last + 1] - NO_SOURCE, lengths)
        sources.append(totals.argmax() + NO_SOURCE)
    return Sources(np.array(sources), found.sources.kinds)


def _labels_and_kinds(sources: Sources) -> list[tuple[str, str | None]]:
    """For each segment. Each kind's sources are numbered in the order in which they are heard."""
    names: dict[int, tuple[str, str | None]] = {NO_SOURCE: (SILENCE, SILENCE)}
    counts: Counter[str] = Counter()
    for source in sources.numbers.tolist():
        if source not in names:
            kind = sources.kinds[source]
            counts[kind] += 1
            names[source] = f"{SOURCE_NAMES[kind]} {counts[kind]}", kind
    return [names[source] for source in sources.numbers.tolist()]


def _joined_by_kind(segments: Iterable[Segment]) -> Iterator[Segment]:
    for kind, neighbours in groupby(segments, lambda part: part.kind):
        run = list(neighbours)
        yield replace(run[0], end=run[-1].end, label=kind or "")


def _reported(
    blocks: Iterable[Block], duration: float, progress: Progress | None
) -> Iterator[Block]:
    seconds = 0.0
    for block in blocks:
        yield block
        seconds += block.duration
        if progress and duration:
            progress(min(seconds / duration, 1))


def _shortened(warnings: list[str]) -> tuple[str, ...]:
    """The first few, and the last, which may say where the audio ends."""
    distinct = tuple(dict.fromkeys(warnings))
    if len(distinct) <= MOST_WARNINGS:
        return distinct
    first = distinct[: MOST_WARNINGS - 2]
    return (*first, f"there are {len(distinct) - len(first) - 1} more such places", distinct[-1])
