"""One colour a label, the same in every picture."""

import colorsys

from vampbic.segmentation import Annotation, label_numbers

GOLDEN = 0.381966  # Steps of this much of the colour wheel keep successive hues far apart.


def colours(annotation: Annotation) -> dict[str, str]:
    def colour(number: int) -> str:
        rgb = colorsys.hls_to_rgb((0.2 + number * GOLDEN) % 1, 0.72, 0.65 if number else 0)
        return "#" + bytes(round(255 * value) for value in rgb).hex()

    return {label: colour(number) for label, number in label_numbers(annotation).items()}
