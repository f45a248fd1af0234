"""ELAN's annotation format."""

import mimetypes
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from vampbic.adapters.links import relative_url
from vampbic.adapters.svl import NOT_XML
from vampbic.adapters.tiers import REGIONS, as_tiers, from_tiers, is_ours
from vampbic.errors import LabelError
from vampbic.segmentation import Annotation, Segment

SCHEMA = {
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    "xsi:noNamespaceSchemaLocation": "http://www.mpi.nl/tools/elan/EAFv3.0.xsd",
}
TYPE = "default-lt"


def read(data: bytes) -> Annotation:
    """The tiers that depend on no other, on the recording's own timeline."""
    try:
        root = ElementTree.fromstring(data.lstrip())
        if root.tag != "ANNOTATION_DOCUMENT":
            raise ValueError(f"it holds {root.tag}")
        origin = next((float(m.get("TIME_ORIGIN", 0)) for m in root.iter("MEDIA_DESCRIPTOR")), 0)
        times = {
            slot.attrib["TIME_SLOT_ID"]: (origin + float(slot.attrib["TIME_VALUE"])) / 1000
            for slot in root.iterfind("*/TIME_SLOT[@TIME_VALUE]")
        }
        tiers = (tier for tier in root.iter("TIER") if "PARENT_REF" not in tier.attrib)
        return from_tiers([(tier.attrib["TIER_ID"], _segments(tier, times)) for tier in tiers])
    except KeyError as error:
        raise LabelError(f"not an ELAN file with times: {error} is missing") from None
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise LabelError(f"not an ELAN file: {error}") from None


def _segments(tier: Element, times: dict[str, float]) -> list[Segment]:
    """Where each speaker has a tier, an annotation with no text is labelled with the speaker."""
    name = tier.attrib["TIER_ID"]
    speaker = tier.get("PARTICIPANT") or ("" if is_ours(name) or name == "default" else name)
    return [
        Segment(
            times[each.attrib["TIME_SLOT_REF1"]],
            times[each.attrib["TIME_SLOT_REF2"]],
            each.findtext("ANNOTATION_VALUE", "").strip() or speaker,
        )
        for each in tier.iter("ALIGNABLE_ANNOTATION")
    ]


def write(annotation: Annotation, folder: Path | None) -> bytes:
    now = datetime.now(UTC).isoformat(timespec="seconds")
    root = Element("ANNOTATION_DOCUMENT", SCHEMA, AUTHOR="", DATE=now, FORMAT="3.0", VERSION="3.0")
    header = SubElement(root, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
    if annotation.source:
        SubElement(header, "MEDIA_DESCRIPTOR", _media(annotation.source, folder))
    SubElement(header, "PROPERTY", NAME="lastUsedAnnotationId").text = str(len(annotation))
    _add_tiers(root, annotation)
    SubElement(root, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID=TYPE, TIME_ALIGNABLE="true")
    ElementTree.indent(root)
    text = ElementTree.tostring(root, encoding="unicode")
    return NOT_XML.sub("\ufffd", f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n').encode()


def _media(audio: Path, folder: Path | None) -> dict[str, str]:
    """ELAN takes these addresses as plain paths, with nothing escaped."""
    is_video = (mimetypes.guess_type(audio)[0] or "").startswith("video")
    other = "video/*" if is_video else "audio/*"
    media = {
        "MEDIA_URL": unquote(audio.absolute().as_uri()),
        "MIME_TYPE": "audio/x-wav" if audio.suffix.lower() == ".wav" else other,
    }
    if relative := relative_url(audio, folder):
        media["RELATIVE_MEDIA_URL"] = "./" * (not relative.startswith("../")) + unquote(relative)
    return media


def _add_tiers(root: Element, annotation: Annotation) -> None:
    def in_milliseconds(part: Segment) -> Segment:
        start = round(part.start * 1000)
        return replace(part, start=start, end=max(start + 1, round(part.end * 1000)))

    order, slots = SubElement(root, "TIME_ORDER"), list[tuple[float, Element, str]]()
    for name, parts in (
        as_tiers(map(in_milliseconds, annotation), REGIONS) or {REGIONS: []}
    ).items():
        tier = SubElement(root, "TIER", LINGUISTIC_TYPE_REF=TYPE, TIER_ID=name)
        for part in parts:
            holder, number = SubElement(tier, "ANNOTATION"), len(slots) // 2 + 1
            each = SubElement(holder, "ALIGNABLE_ANNOTATION", ANNOTATION_ID=f"a{number}")
            SubElement(each, "ANNOTATION_VALUE").text = part.label
            slots += [(part.start, each, "TIME_SLOT_REF1"), (part.end, each, "TIME_SLOT_REF2")]
    for number, (time, each, edge) in enumerate(sorted(slots, key=lambda slot: slot[0]), 1):
        SubElement(order, "TIME_SLOT", TIME_SLOT_ID=f"ts{number}", TIME_VALUE=str(time))
        each.set(edge, f"ts{number}")
