"""Sonic Visualiser layers: regions, instants and the change curve, in frames of the audio."""

import re
from collections.abc import Iterable
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from vampbic.errors import LabelError, OutputError
from vampbic.segmentation import Annotation, Segment, Segmentation, label_numbers

LAST_FRAME = 2**31 - 1  # Sonic Visualiser drops points past this.
NOT_XML = re.compile("[^\t\n\r -\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def read(data: bytes) -> Annotation:
    """The regions layer or, where there is none, the instants."""
    try:
        root = ElementTree.fromstring(data.lstrip())
        models = [m for m in root.iter("model") if m.get("type") == "sparse"]
        regions = [m for m in models if m.get("dimensions") == "3"]
        instants = [m for m in models if m.get("dimensions") == "1"]
        texts = [m for m in models if m.get("subtype") == "text"]
        chosen = regions or instants or texts
        if len(chosen) != 1:
            raise LabelError(f"it has {len(chosen)} layers of marks; export just the one you mean")
        rate, dataset = round(float(chosen[0].attrib["sampleRate"])), chosen[0].attrib["dataset"]
        points = [
            p for d in root.iter("dataset") if d.get("id") == dataset for p in d.iter("point")
        ]
        return Annotation(tuple(_segment(point, rate) for point in points), rate)
    except (ElementTree.ParseError, LookupError, ValueError, ArithmeticError) as error:
        raise LabelError(f"not a Sonic Visualiser layer: {error}") from None


def _segment(point: Element, rate: int) -> Segment:
    frame, length = float(point.attrib["frame"]), float(point.get("duration", 0))
    return Segment(frame / rate, (frame + length) / rate, point.get("label", ""))


def write(annotation: Annotation) -> bytes:
    document = Document(annotation.sample_rate)
    document.display.extend(document.layers(annotation))
    return document.xml()


def element(parent: Element | None, tag: str, **attributes: object) -> Element:
    child = Element(tag, {key: str(value) for key, value in attributes.items()})
    if parent is not None:
        parent.append(child)
    return child


class Document:
    """Collects the data of layers. Where the layers go in `display` is up to the caller."""

    def __init__(self, rate: int | None) -> None:
        if not rate or rate < 0:
            raise OutputError(
                "Sonic Visualiser needs the audio's sample rate; name it with --audio"
            )
        self.rate, self.root, self.count = rate, Element("sv"), 0
        self.data, self.display = element(self.root, "data"), element(self.root, "display")

    def next_id(self) -> int:
        self.count += 1
        return self.count

    def layers(self, annotation: Annotation) -> list[Element]:
        if not isinstance(annotation, Segmentation):
            return [self.marks("Segments", annotation)]
        curve = annotation.curve
        values = (
            {"frame": self._frame(time), "value": value, "label": ""}
            for time, value in zip(curve.times, curve.values, strict=True)
        )
        return [
            self.marks("Segments", annotation),
            self.marks("Boundaries", annotation.points()),
            self._layer("Change", "timevalues", 2, values, plotStyle=3, colour="#c81e1e"),
        ]

    def marks(self, name: str, annotation: Annotation) -> Element:
        """Regions coloured by label or, if there are only points, instants."""
        if not any(part.duration for part in annotation):
            points = ({"frame": self._frame(p.start), "label": p.label} for p in annotation)
            return self._layer(name, "timeinstants", 1, points, plotStyle=0, colour="#000000")
        numbers = label_numbers(annotation)
        regions = (
            {
                "frame": self._frame(part.start),
                "value": numbers[part.label],
                "duration": self._frame(part.end) - self._frame(part.start),
                "label": part.label,
            }
            for part in annotation
        )
        return self._layer(name, "regions", 3, regions, plotStyle=1, verticalScale=1)

    def xml(self) -> bytes:
        ElementTree.indent(self.root, "")
        body = NOT_XML.sub("\ufffd", ElementTree.tostring(self.root, "unicode"))
        head = '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE sonic-visualiser>'
        return f"{head}\n{body}\n".encode()

    def _frame(self, time: float) -> int:
        if time * self.rate > LAST_FRAME:
            hours = LAST_FRAME / self.rate / 3600
            raise OutputError(f"Sonic Visualiser stops at {hours:.1f} hours at {self.rate} Hz")
        return round(time * self.rate)

    def _layer(
        self, name: str, kind: str, size: int, points: Iterable[dict[str, object]], **style: object
    ) -> Element:
        model, dataset = self.next_id(), self.next_id()
        shape: dict[str, object] = {"dimensions": size, "resolution": 1, "dataset": dataset}
        if kind == "regions":
            shape["subtype"] = "region"
        element(
            self.data, "model", id=model, name=name, type="sparse", sampleRate=self.rate, **shape
        )
        parent = element(self.data, "dataset", id=dataset, dimensions=size)
        for point in points:
            element(parent, "point", **point)
        return element(None, "layer", id=self.next_id(), type=kind, name=name, model=model, **style)
