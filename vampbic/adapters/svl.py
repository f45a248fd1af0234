"""Sonic Visualiser layers: regions, instants and the change curve, in frames of the audio."""

import re
from collections.abc import Iterable
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.sax.saxutils import quoteattr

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
    return document.xml(document.layers(annotation))


def element(tag: str, *children: str, **attributes: object) -> str:
    """As text: a tree of objects is slow for a curve's tens of thousands of points."""
    opening = " ".join([tag, *(f"{key}={quoteattr(str(v))}" for key, v in attributes.items())])
    return f"<{opening}>\n{''.join(children)}</{tag}>\n" if children else f"<{opening}/>\n"


class Document:
    """Collects the data of layers. How the layers are displayed is up to the caller."""

    def __init__(self, rate: int | None) -> None:
        if not rate or rate < 0:
            raise OutputError(
                "Sonic Visualiser needs the audio's sample rate; name it with --audio"
            )
        self.rate, self.count = rate, 0
        self.data: list[str] = []

    def next_id(self) -> int:
        self.count += 1
        return self.count

    def layers(self, annotation: Annotation) -> list[str]:
        if not isinstance(annotation, Segmentation):
            return [self.marks("Segments", annotation)]
        curve = annotation.curve
        values = (
            f'<point frame="{self._frame(time)}" value="{value}" label=""/>\n'
            for time, value in zip(curve.times, curve.values, strict=True)
        )
        return [
            self.marks("Segments", annotation),
            self.marks("Boundaries", annotation.points()),
            self._layer("Change", "timevalues", 2, values, plotStyle=3, colour="#c81e1e"),
        ]

    def marks(self, name: str, annotation: Annotation) -> str:
        """Regions coloured by label or, if there are only points, instants."""
        if not any(part.duration for part in annotation):
            points = (
                element("point", frame=self._frame(p.start), label=p.label) for p in annotation
            )
            return self._layer(name, "timeinstants", 1, points, plotStyle=0, colour="#000000")
        numbers = label_numbers(annotation)
        regions = (
            element(
                "point",
                frame=self._frame(part.start),
                value=numbers[part.label],
                duration=self._frame(part.end) - self._frame(part.start),
                label=part.label,
            )
            for part in annotation
        )
        return self._layer(name, "regions", 3, regions, plotStyle=1, verticalScale=1)

    def xml(self, display: Iterable[str]) -> bytes:
        body = element("sv", element("data", *self.data), element("display", *display))
        head = '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE sonic-visualiser>\n'
        return (head + NOT_XML.sub("\ufffd", body)).encode()

    def _frame(self, time: float) -> int:
        if time * self.rate > LAST_FRAME:
            hours = LAST_FRAME / self.rate / 3600
            raise OutputError(f"Sonic Visualiser stops at {hours:.1f} hours at {self.rate} Hz")
        return round(time * self.rate)

    def _layer(
        self, name: str, kind: str, size: int, points: Iterable[str], **style: object
    ) -> str:
        model, dataset = self.next_id(), self.next_id()
        shape = {"dimensions": size, "resolution": 1, "dataset": dataset, "sampleRate": self.rate}
        subtype = {"subtype": "region"} if kind == "regions" else {}
        self.data += [
            element("model", id=model, name=name, type="sparse", **shape, **subtype),
            element("dataset", *points, id=dataset, dimensions=size),
        ]
        return element("layer", id=self.next_id(), type=kind, name=name, model=model, **style)
