"""Blocks in, Segmentation out: the one path for the library, the command line and the plugin."""

import importlib
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from vampbic.audio.blocks import Block, array_blocks
from vampbic.audio.decoding import read_blocks
from vampbic.audio.prefetch import prefetched_blocks
from vampbic.audio.tracks import read_header
from vampbic.core.changes import Changes
from vampbic.errors import SettingsError, naming
from vampbic.features import Recording, extract
from vampbic.methods import DEFAULT, METHODS, VOICE, Extraction, Method, Settings, find_method
from vampbic.segmentation import Curve, Segment, Segmentation, source_name

Progress = Callable[[float], None]
WORTH_A_PROCESS = 300.0  # Seconds of audio.
MOST_WARNINGS = 20


def segment(
    audio: str | os.PathLike[str] | ArrayLike,
    *,
    sample_rate: int | None = None,
    method: str = DEFAULT,
    progress: Progress | None = None,
    **parameters: Any,
) -> Segmentation:
    """Find where a recording changes.

    `audio` is a file, or samples with their `sample_rate`. `progress` is called with the share of
    a file that has been read. The other keywords are the method's parameters.

    >>> tone = np.sin(np.arange(48000) / 5)
    >>> [part.label for part in segment(np.r_[tone, 0 * tone], sample_rate=16000)]
    ['A', 'silence']
    """
    chosen = find_method(method)
    settings = chosen.settings(parameters)
    if not isinstance(audio, str | os.PathLike):
        if sample_rate is None:
            raise SettingsError("samples need their sample_rate")
        return segment_blocks(array_blocks(audio, sample_rate), chosen, settings)
    if sample_rate is not None:
        raise SettingsError("sample_rate is for samples; a file states its own")
    path = Path(audio)
    channel, track = int(settings["channel"]), int(settings["track"])
    recording = read_recording(path, chosen.needs(settings), channel, track, progress)
    return replace(analyse(recording, chosen, settings), source=path.absolute())


def segment_blocks(
    blocks: Iterable[Block], method: Method, settings: Settings, padding: float = 0.0
) -> Segmentation:
    """Up to `padding` seconds of the zeros at the end are taken not to be the recording's."""
    recording = extract(blocks, method.needs(settings), int(settings["channel"]))
    duration = min(max(recording.stop, recording.duration - padding), recording.duration)
    return analyse(replace(recording, duration=duration), method, settings)


def read_recording(
    path: Path,
    wanted: Iterable[Extraction],
    channel: int = 0,
    track: int = 0,
    progress: Progress | None = None,
) -> Recording:
    """A file's frames, which can be analysed with any settings that need no others."""

    def reported(blocks: Iterable[Block]) -> Iterator[Block]:
        seconds = 0.0
        for block in blocks:
            yield block
            seconds += block.duration
            if progress and duration:
                progress(min(seconds / duration, 1))

    duration = read_header(path, track).duration
    read = prefetched_blocks if duration > WORTH_A_PROCESS else read_blocks
    warnings: list[str] = []
    with naming(path), closing(read(path, track, warnings.append)) as blocks:
        recording = extract(reported(blocks), wanted, channel)
    warnings = list(dict.fromkeys(warnings))
    if len(warnings) > MOST_WARNINGS:  # The last one says where the audio ends.
        warnings[MOST_WARNINGS - 2 : -1] = [
            f"{len(warnings) - MOST_WARNINGS + 1} more faults follow"
        ]
    return replace(recording, warnings=tuple(warnings))


def warm_up(method: Method, **parameters: Any) -> None:
    """Load, or compile, every kernel that the method uses."""
    noise = np.random.default_rng(0).normal(size=8 * 16000)
    segment(
        np.r_[noise, np.diff(noise), noise], sample_rate=16000, method=method.name, **parameters
    )


def analyse(
    recording: Recording, method: Method, settings: Settings, labelled: bool = True
) -> Segmentation:
    """Without `labelled`, a method that finds only boundaries is spared the clustering."""
    origin, hop, found = _changes(recording, method, settings)
    edges = np.r_[0, np.round(origin + found.boundaries * hop, 6), recording.duration]
    sources = found.sources
    if sources is None:
        sources = _sources(recording, edges) if labelled else np.arange(len(edges) - 1)
    order = {-1: -1}
    names = [source_name(order.setdefault(int(source), len(order) - 1)) for source in sources]
    confidences = [None, *found.confidences.round(4).tolist()]
    segments = tuple(map(Segment, edges[:-1].tolist(), edges[1:].tolist(), names, confidences))
    curve = Curve(origin, found.curve_step * hop, tuple(found.curve.round(4).tolist()))
    return Segmentation(
        segments,
        recording.sample_rate,
        None,
        method.name,
        settings,
        curve,
        warnings=recording.warnings,
    )


def _changes(
    recording: Recording, method: Method, settings: Settings
) -> tuple[float, float, Changes]:
    """The time of frame 0, the time between frames, and what the method finds."""
    from vampbic.core.papers.series import Series

    module, name = method.code.rsplit(".", 1)
    find = getattr(importlib.import_module(f"vampbic.core.{module}"), name)
    own = {key: value for key, value in settings.items() if key not in _NOT_FOR_THE_CORE}
    needs = method.needs(settings)
    if "features" not in settings:
        origin, frames = recording.whole(needs)
        return origin, VOICE.hop, find(*frames, **own)
    hop = recording.hop(needs[1])
    series = Series(
        recording.frames[needs[1]], hop, float(settings["ridge"]), bool(settings["scaled"])
    )
    return recording.start, hop, find(series, **own)


_NOT_FOR_THE_CORE = {
    *("channel", "track", "as_published", "scaled", "ridge", "model"),
    *("features", "coefficients", "frame", "hop", "energy", "derivatives"),
}


def _sources(recording: Recording, edges: np.ndarray) -> np.ndarray:
    """For a method that finds only boundaries: the source that fills most of each segment."""
    auto = METHODS["auto"]
    origin, hop, found = _changes(recording, auto, auto.settings({}))
    assert found.sources is not None
    changes = origin + found.boundaries * hop
    sources = []
    for start, end in pairwise(edges):
        first, last = np.searchsorted(changes, [start, end])
        lengths = np.diff([start, *changes[first:last], end])
        sources.append(np.bincount(found.sources[first : last + 1] + 1, lengths).argmax() - 1)
    return np.array(sources)
