"""The one format that keeps everything: method, parameters, confidences and curve."""

import json
from dataclasses import asdict
from typing import Any

from vampbic.adapters.text import decode
from vampbic.base.paths import UserPath
from vampbic.base.version import __version__
from vampbic.errors import LabelError
from vampbic.segmentation import Annotation, Curve, Segment, Segmentation

FORMAT = 1


def read(data: bytes) -> Annotation:
    try:
        return _annotation(json.loads(decode(data)))
    except json.JSONDecodeError as error:
        raise LabelError(f"line {error.lineno}: {error.msg}") from None
    except KeyError as error:
        raise LabelError(f"not vampbic's JSON: {error} is missing") from None
    except (ValueError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise LabelError(f"not vampbic's JSON: {error}") from None


def _annotation(document: dict[str, Any]) -> Annotation:
    if document.get("format", FORMAT) > FORMAT:
        raise LabelError(f"format {document['format']} needs a newer vampbic")
    segments = tuple(
        Segment(
            float(part["start"]),
            float(part.get("end", part["start"])),
            "" if part.get("label") is None else str(part["label"]),
            None if part.get("confidence") is None else float(part["confidence"]),
            None if part.get("kind") is None else str(part["kind"]),
        )
        for part in document["segments"]
    )
    rate = int(document.get("sample_rate") or 0) or None
    source = UserPath(document["source"]) if document.get("source") else None
    name = str(document["name"]) if document.get("name") else None
    warnings = tuple(map(str, document.get("warnings", ())))
    if "method" not in document:
        return Annotation(segments, rate, source, name=name, warnings=warnings)
    curve = document.get("curve", asdict(Curve()))
    return Segmentation(
        segments,
        rate,
        source,
        str(document["method"]),
        dict(document.get("parameters", {})),
        Curve(float(curve["start"]), float(curve["step"]), tuple(map(float, curve["values"]))),
        name=name,
        warnings=warnings,
        hint=str(document["hint"]) if document.get("hint") else None,
        mfcc_library=str(document.get("mfcc_library", "essentia")),
    )


def write(annotation: Annotation, **extra: object) -> bytes:
    document: dict[str, object] = {
        "format": FORMAT,
        "version": __version__,
        "source": annotation.source and str(annotation.source),
        "sample_rate": annotation.sample_rate,
        "duration": annotation.duration,
        "warnings": annotation.warnings,
        **extra,
    }
    if annotation.name:
        document["name"] = annotation.name
    if isinstance(annotation, Segmentation):
        document |= {"method": annotation.method, "parameters": dict(annotation.parameters)}
        document |= {"hint": annotation.hint, "mfcc_library": annotation.mfcc_library}
    document["segments"] = [asdict(part) for part in annotation]
    if isinstance(annotation, Segmentation):
        document["curve"] = vars(annotation.curve)
    return json.dumps(document, indent=1, default=_plain).encode() + b"\n"


def _plain(number: Any) -> object:
    """A caller's segments may hold NumPy's numbers."""
    return number.item()
