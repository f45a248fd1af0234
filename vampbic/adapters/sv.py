"""Sonic Visualiser documents, which open the audio with its layers."""

import bz2
from collections.abc import Mapping
from xml.etree.ElementTree import Element

from vampbic.adapters import svl
from vampbic.adapters.svl import Document, element
from vampbic.errors import LabelError, OutputError
from vampbic.limits import LABEL_BYTES
from vampbic.segmentation import Annotation

WIDTH = 1100  # Pixels that the whole recording should fit in.


def read(data: bytes) -> Annotation:
    try:
        xml = bz2.BZ2Decompressor().decompress(data, LABEL_BYTES + 1)
    except OSError:
        raise LabelError("not a Sonic Visualiser document") from None
    if len(xml) > LABEL_BYTES:
        raise LabelError(f"unpacked, the file is past the limit of {LABEL_BYTES >> 20} MB")
    return svl.read(xml)


def write(annotation: Annotation) -> bytes:
    document = _with_audio(annotation)
    regions, *others = document.layers(annotation)
    return _packed(document, [[regions], others][: 1 + bool(others)], annotation.duration)


def write_panes(recording: Annotation, layers: Mapping[str, Annotation]) -> bytes:
    """A pane for each named layer, over the audio of `recording`."""
    document = _with_audio(recording)
    panes = [[document.marks(name, layer)] for name, layer in layers.items()]
    return _packed(document, panes, recording.duration)


def _with_audio(annotation: Annotation) -> Document:
    if annotation.source is None:
        raise OutputError("a Sonic Visualiser document needs its audio; name it with --audio")
    document = Document(annotation.sample_rate)
    audio = {"mainModel": "true", "sampleRate": document.rate, "file": annotation.source.absolute()}
    element(document.data, "model", id=0, type="wavefile", **audio)
    return document


def _packed(document: Document, panes: list[list[Element]], duration: float) -> bytes:
    frames = round(duration * document.rate)
    view = {"centre": frames // 2, "zoom": max(1, frames // WIDTH), "tracking": "page"}
    for layers in panes:
        pane = element(document.display, "view", type="pane", followPan=1, followZoom=1, **view)
        element(
            pane,
            "layer",
            id=document.next_id(),
            type="waveform",
            name="Audio",
            model=0,
            colour="#8c8c8c",
        )
        element(pane, "layer", id=document.next_id(), type="timeruler", name="Time", model=0)
        pane.extend(layers)
    return bz2.compress(document.xml())
