"""Blocks in, Segmentation out: the one path for the library, the command line and the plugin."""

import os
import pkgutil
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from vampbic import labels
from vampbic.audio.blocks import Block, array_blocks, excerpt
from vampbic.base.arrays import Floats
from vampbic.base.limits import WORTH_A_PROCESS
from vampbic.base.paths import UserPath
from vampbic.base.streams import RATE, StreamSpec
from vampbic.core.changes import NO_SOURCE, Changes, Sources
from vampbic.errors import SettingsError
from vampbic.features import Recording, cepstra, extract
from vampbic.methods import DEFAULT, METHODS, Method, Settings, find_method
from vampbic.methods.automatic import IDENTITY, NETWORK, VOICE
from vampbic.processes.isolated import Progress, call_in_child, feed_to_child
from vampbic.segmentation import Curve, Segment, Segmentation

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
            `by="kind"` gives a segment for each stretch of one kind, and `by="item"` one for each
            song or announcement. `voices` is a folder of example clips, named after people.
            `start` and `end` choose an excerpt, whose times stay those of the whole recording.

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
        return _segment_samples(np.asarray(audio), sample_rate, chosen, settings)
    if sample_rate is not None:
        raise SettingsError("sample_rate is for samples; a file states its own")

    from vampbic.audio.tracks import read_header

    work = partial(_segment_file, UserPath(audio), chosen, settings)
    if _needs_a_child(read_header(UserPath(audio), int(settings["track"])).duration, settings):
        return call_in_child(work, progress)
    return work(progress)


def _needs_a_child(duration: float, settings: Settings) -> bool:
    """The matrices are small, so BLAS's threads only spin beside ours, and can double the time.

    They are the caller's to set, but a child process has just one.
    """
    heard = min(duration, float(settings["end"]) or duration) - float(settings["start"])
    return heard > WORTH_A_PROCESS and os.environ.get("OPENBLAS_NUM_THREADS") != "1"


def _segment_file(
    path: Path, method: Method, settings: Settings, progress: Progress | None
) -> Segmentation:
    # A plugin's host does its own decoding, and is spared these imports.
    from vampbic.features.files import read_recording

    hearing = method.settings_for("audio", settings)
    with _loading_the_core():
        specs = streams_for(method, settings)
        recording = read_recording(path, specs, progress=progress, **hearing)
    return replace(analyse(recording, method, settings), source=path.absolute())


def _segment_samples(
    samples: np.ndarray, rate: int, method: Method, settings: Settings
) -> Segmentation:
    work = partial(segment_blocks, method=method, settings=settings)
    if _needs_a_child(max(samples.shape, default=0) / max(rate, 1), settings):
        return feed_to_child(work, array_blocks(samples, rate))
    return work(array_blocks(samples, rate))


def segment_blocks(
    blocks: Iterable[Block], method: Method, settings: Settings, padding: float = 0.0
) -> Segmentation:
    """Up to `padding` seconds of the zeros at the end are taken not to be the recording's."""
    heard = excerpt(blocks, float(settings["start"]), float(settings["end"]))
    with _loading_the_core():
        recording = extract(heard, streams_for(method, settings), int(settings["channel"]), padding)
    return analyse(recording, method, settings)


@contextmanager
def _loading_the_core() -> Iterator[None]:
    """Numba takes half a second to load its first kernel, which can pass while audio is read."""

    def load() -> None:
        from vampbic.core.stats import gaussian

        gaussian.running(np.zeros((1, 1)))

    with ThreadPoolExecutor(1) as pool:
        pool.submit(load)
        yield


def analyse(
    recording: Recording, method: Method, settings: Settings, labelled: bool = True
) -> Segmentation:
    """Without `labelled`, a method that finds only boundaries is spared the clustering."""
    start, by = float(settings["start"]), settings["by"]
    if method.from_a_paper and (by == "kind" or (by == "source" and labelled)):
        with ThreadPoolExecutor(1) as pool:
            turns = pool.submit(_find_changes, recording, LABELLER, LABELLER.settings({}))
            found = _find_changes(recording, method, settings)
        sources = _main_sources(turns.result(), found.times, recording.duration)
        changes = replace(found, sources=sources)
    else:
        found = _find_changes(recording, method, settings)
        changes = _items(recording, found, settings) if by == "item" else found
    curve_grid = found.grid.coarsened(found.curve_step)
    values = tuple(found.curve.round(4).tolist())
    in_doubt = by == "source" and changes.sources and changes.sources.nearly_split
    return Segmentation(
        tuple(_segments(recording, changes, settings)),
        recording.sample_rate,
        method=method.name,
        parameters=settings,
        curve=Curve(start + curve_grid.origin, curve_grid.hop, values),
        warnings=recording.warnings,
        hint=NEARLY_SPLIT if in_doubt else None,
        mfcc_library=cepstra.LIBRARY,
    )


def warm_up(method: Method, **parameters: Any) -> None:
    """Load, or compile, every kernel that the method uses."""
    noise = np.random.default_rng(0).normal(size=8 * RATE)
    segment(np.r_[noise, np.diff(noise), noise], sample_rate=RATE, method=method.name, **parameters)


def streams_for(method: Method, settings: Settings, labelled: bool = True) -> list[StreamSpec]:
    """All that `analyse` will read."""
    for_labels = [VOICE, NETWORK] * (labelled or settings["by"] != "source")
    return method.streams(settings) + for_labels + [IDENTITY] * bool(settings["voices"])


def _find_changes(recording: Recording, method: Method, settings: Settings) -> Changes:
    detector = pkgutil.resolve_name(f"vampbic.core.{method.code}")
    streams = (recording.streams[spec] for spec in method.streams(settings))
    own = method.settings_for("core", settings)
    if settings["by"] == "item" and "shortest" in own:  # The items must be long, not their turns.
        own["shortest"] = min(own["shortest"], method.settings({})["shortest"])
    found: Changes = detector(**own).find_changes(*streams)
    return found


def _items(recording: Recording, found: Changes, settings: Settings) -> Changes:
    from vampbic.core.items.method import Items

    shared: dict[str, Any] = {k: settings[k] for k in ("sensitivity", "shortest") if k in settings}
    voice, network = recording.streams[VOICE], recording.streams[NETWORK]
    return Items(**shared).find_changes(voice, network, found.times)


def _main_sources(found: Changes, boundaries: Floats, duration: float) -> Sources:
    """Of the sources that were found, the one that fills most of each segment."""
    assert found.sources is not None
    changes, sources = found.times, []
    for start, end in pairwise([0, *boundaries.round(6), duration]):
        first, last = np.searchsorted(changes, [start, end])
        lengths = np.diff([start, *changes[first:last], end])
        totals = np.bincount(found.sources.numbers[first : last + 1] - NO_SOURCE, lengths)
        sources.append(totals.argmax() + NO_SOURCE)
    return Sources(np.array(sources), found.sources.kinds)


def _segments(recording: Recording, changes: Changes, settings: Settings) -> Iterable[Segment]:
    start, sources = float(settings["start"]), changes.sources
    edges = [start, *(start + changes.times).round(6).tolist(), start + recording.duration]
    confidences = [None, *changes.confidences.round(4).tolist()]
    kinds = labels.kinds_of(sources) if sources else [None] * len(confidences)
    parts = [
        Segment(*span, "", confidence, kind)
        for span, confidence, kind in zip(pairwise(edges), confidences, kinds, strict=True)
    ]
    if sources is None:
        return parts
    if settings["by"] == "kind":
        return labels.joined(parts, labels.kinds_of(sources))
    if settings["by"] == "item":
        return labels.joined(parts, labels.item_titles(sources))
    people = _people(recording, changes.times, sources, str(settings["voices"]))
    names = labels.source_labels(sources, people)
    if people:  # Two sources may have turned out to be one person.
        return labels.joined(parts, names)
    return (replace(part, label=name) for part, name in zip(parts, names, strict=True))


def _people(
    recording: Recording, boundaries: Floats, sources: Sources, folder: str
) -> dict[int, str]:
    if not folder:
        return {}

    from vampbic.voices import people_in

    return people_in(recording, boundaries, sources, UserPath(folder))
