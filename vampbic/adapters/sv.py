"""Sonic Visualiser documents, which open the audio with its layers."""

import bz2
from collections.abc import Mapping

from vampbic.adapters import svl
from vampbic.adapters.svl import Document, element
from vampbic.base.limits import LABEL_BYTES
from vampbic.errors import LabelError, OutputError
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
    document.data.append(element("model", id=0, type="wavefile", **audio))
    return document


def _packed(document: Document, panes: list[list[str]], duration: float) -> bytes:
    frames = round(duration * document.rate)
    view = {"centre": frames // 2, "zoom": max(1, frames // WIDTH), "tracking": "page"}

    def pane(layers: list[str]) -> str:
        wave, ruler = document.next_id(), document.next_id()
        under = (
            element("layer", id=wave, type="waveform", name="Audio", model=0, colour="#8c8c8c"),
            element("layer", id=ruler, type="timeruler", name="Time", model=0),
        )
        return element("view", *under, *layers, type="pane", followPan=1, followZoom=1, **view)

    return bz2.compress(document.xml(map(pane, panes)))
