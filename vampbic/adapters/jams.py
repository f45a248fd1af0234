"""JAMS, the JSON format of music information retrieval, with one annotation of segments."""

import json

from vampbic.base.version import __version__
from vampbic.segmentation import Annotation, Segmentation


def write(annotation: Annotation) -> bytes:
    observations = [
        {"time": p.start, "duration": p.duration, "value": p.label, "confidence": p.confidence}
        for p in annotation
    ]
    made = {}
    if isinstance(annotation, Segmentation):
        made = {"method": annotation.method, **annotation.parameters}
    segments = {
        "namespace": "segment_open",
        "annotation_metadata": {
            "annotation_tools": f"vampbic {__version__}",
            "data_source": "program" if made else "",
        },
        "time": annotation.start,
        "duration": annotation.duration - annotation.start,
        "data": observations,
        "sandbox": made,
    }
    about = {"title": annotation.title, "duration": annotation.duration, "jams_version": "0.3.5"}
    document = {"file_metadata": about, "annotations": [segments], "sandbox": {}}
    return json.dumps(document, indent=1, default=float).encode() + b"\n"
