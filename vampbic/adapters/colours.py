"""One colour a label, the same in every picture."""

import colorsys
from collections.abc import Mapping
from itertools import count

from vampbic.segmentation import SILENCE, Annotation, label_numbers

GOLDEN = 0.381966  # Steps of this much of the colour wheel keep successive hues far apart.


def colours(annotation: Annotation) -> dict[str, str]:
    return {label: _colour(label, number) for label, number in label_numbers(annotation).items()}


def colours_like(
    model: Annotation, annotation: Annotation, partners: Mapping[str, str]
) -> dict[str, str]:
    """A label has the colour of its partner in `model`, or else one that `model` doesn't use."""
    palette = colours(model)
    spare = count(len(palette))
    return {
        label: palette[partners[label]] if label in partners else _colour(label, next(spare))
        for label in label_numbers(annotation)
    }


def _colour(label: str, number: int) -> str:
    hue, saturation = (0.58 + number * GOLDEN) % 1, 0.65 * (label != SILENCE)
    return "#" + bytes(round(255 * v) for v in colorsys.hls_to_rgb(hue, 0.72, saturation)).hex()
