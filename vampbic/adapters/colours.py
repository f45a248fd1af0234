"""One colour a label, the same in every picture."""

import colorsys

from vampbic.segmentation import SILENCE, Annotation, label_numbers

GOLDEN = 0.381966  # Steps of this much of the colour wheel keep successive hues far apart.


def colours(annotation: Annotation) -> dict[str, str]:
    def colour(label: str, number: int) -> str:
        hue, saturation = (0.58 + number * GOLDEN) % 1, 0.65 * (label != SILENCE)
        return "#" + bytes(round(255 * v) for v in colorsys.hls_to_rgb(hue, 0.72, saturation)).hex()

    return {label: colour(label, number) for label, number in label_numbers(annotation).items()}
