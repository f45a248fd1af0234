"""Runs any Vamp plugin. Plugins are foreign code, so call this in a process that may die."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import vampyhost

from vampbic.audio.blocks import Block, as_floats
from vampbic.audio.framing import Framer
from vampbic.base.arrays import Samples
from vampbic.errors import AudioError, SettingsError, VampbicError
from vampbic.plugin.abi import plugins_in
from vampbic.plugin.descriptors import ERROR_LABEL
from vampbic.plugin.search_path import plugin_path
from vampbic.segmentation import Annotation, Segment

ADAPTERS = vampyhost.ADAPT_INPUT_DOMAIN | vampyhost.ADAPT_CHANNEL_COUNT
RELEVANT = re.compile("onset|segment|change|boundar", re.IGNORECASE)


def _load(key: str, rate: int) -> Any:
    os.environ["VAMP_PATH"] = os.pathsep.join(plugin_path())
    return vampyhost.load_plugin(key, rate, ADAPTERS)


def segmenters(library: Path) -> list[str]:
    """A library's outputs that mark onsets or segments, as library:plugin:output."""
    keys = []
    # The host module can only list every library at once, where one bad one would hide the rest.
    for descriptor in plugins_in(library):
        key = f"{library.stem.lower()}:{descriptor.identifier.decode()}"
        plugin = _load(key, 44100)
        for output in plugin.get_outputs():
            if _marks_events(output) and RELEVANT.search(output["identifier"] + output["name"]):
                keys.append(f"{key}:{output['identifier']}")
        plugin.unload()
    return keys


def run_plugin(blocks: Iterable[Block], key: str, parameters: Mapping[str, float]) -> Annotation:
    """The instants or regions of library:plugin:output, or of the plugin's first output."""
    blocks = iter(blocks)
    first = next(blocks)
    library, name, *wanted = key.split(":")
    try:
        plugin = _load(f"{library}:{name}", first.rate)
    except (TypeError, RuntimeError):
        raise SettingsError(f"there is no Vamp plugin {library}:{name}") from None
    try:
        _configure(plugin, parameters)
        size = plugin.get_preferred_block_size() or 1024
        step = plugin.get_preferred_step_size() or size
        plugin.initialise(len(first.samples), step, size)
        output = _output(plugin, wanted)
        index, features, count = output["output_index"], [], 0
        for count, frame in enumerate(_frames(chain([first], blocks), first, step, size)):
            time = vampyhost.frame_to_realtime(count * step, first.rate)
            found = plugin.process_block(frame, time).get(index, [])
            features += [{"timestamp": time} | feature for feature in found]
        features += plugin.get_remaining_features().get(index, [])
    finally:
        plugin.unload()
    return Annotation(_segments(features, count * step / first.rate), first.rate)


def _marks_events(output: Mapping[str, Any]) -> bool:
    variable = output["sampleType"] == vampyhost.VARIABLE_SAMPLE_RATE
    return not output.get("binCount", 1) or bool(variable and output["hasDuration"])


def _output(plugin: Any, wanted: list[str]) -> Any:
    outputs = {output["identifier"]: output for output in plugin.get_outputs()}
    name = wanted[0] if wanted else next(iter(outputs))
    if name not in outputs:
        raise SettingsError(f"the plugin has no output {name}; it has {', '.join(outputs)}")
    if outputs[name]["sampleType"] != vampyhost.VARIABLE_SAMPLE_RATE and outputs[name]["binCount"]:
        raise SettingsError(f"the output {name} is a curve, not instants or regions")
    return outputs[name]


def _configure(plugin: Any, parameters: Mapping[str, float]) -> None:
    known = {parameter["identifier"]: parameter for parameter in plugin.parameters}
    for name, value in parameters.items():
        if name not in known:
            raise SettingsError(f"the plugin has no parameter {name}; it has {', '.join(known)}")
        low, high = known[name]["minValue"], known[name]["maxValue"]
        if not low <= np.float32(value) <= high:
            raise SettingsError(f"{name} must be {low:g} to {high:g}, not {value:g}")
    plugin.set_parameter_values(dict(parameters))


def _frames(blocks: Iterable[Block], first: Block, step: int, size: int) -> Iterator[Samples]:
    """A host's blocks. Those that start in the audio but end after it are filled with zeros."""
    framer = Framer(size, step)
    for samples, rate in blocks:
        if (rate, len(samples)) != (first.rate, len(first.samples)):
            raise AudioError("a Vamp plugin can't follow a change of rate or channels")
        yield from framer.push(as_floats(samples)).swapaxes(0, 1)
    yield from framer.pad(size - 1).swapaxes(0, 1)


def _segments(features: list[dict[str, Any]], end: float) -> tuple[Segment, ...]:
    parts = []
    for feature in features:
        label = feature.get("label", "")
        if label.startswith(ERROR_LABEL):
            raise VampbicError(label.removeprefix(ERROR_LABEL))
        start, duration = max(0.0, float(feature.get("timestamp", end))), feature.get("duration", 0)
        if duration and not label and len(feature.get("values", ())):
            label = f"{feature['values'][0]:g}"
        parts.append(Segment(round(start, 6), round(start + max(0.0, float(duration)), 6), label))
    return tuple(sorted(parts, key=lambda part: part.start))
