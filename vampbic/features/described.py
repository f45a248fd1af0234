"""The extractors in which one of Essentia's algorithms describes each spectrum."""

from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

import numpy as np

from vampbic.base.arrays import Frames
from vampbic.errors import SettingsError
from vampbic.features.spectra import Input, Transform

# 80 dB under each frame's own power: it fills the empty bands of telephone or lossy audio.
FLOOR = 1e-8
NO_LEVEL = -300.0  # dB, for digital zero.
HAS_ESSENTIA = find_spec("essentia") is not None


def algorithm(name: str, **parameters: object) -> Callable[..., Any]:
    """An Essentia algorithm that takes contiguous float32 rows.

    `essentia.standard` wraps the same objects, but takes most of a second to import and doubles
    the cost of a call with its checks. This interface is private, so the versions are pinned.
    """
    if not HAS_ESSENTIA:
        raise SettingsError(
            "plp, rasta-plp and chroma need Essentia, which has no build for this system; "
            "the features mfcc and mel work without it"
        )

    import essentia

    instance = essentia._essentia.Algorithm(name)
    instance.__configure__(**parameters)
    compute: Callable[..., Any] = instance.__compute__
    return compute


class Shapes:
    """Splits power spectra into their shapes and their levels in dB. Gain changes no shape."""

    def __init__(self, transform: Transform) -> None:
        self.transform = transform

    def smoothed(self, power: Frames) -> Frames:
        return power

    def push(self, power: Frames, last: bool) -> tuple[Frames, Frames] | None:
        if not len(power):
            return None
        total = power.sum(axis=1, keepdims=True) + np.float32(10 ** (NO_LEVEL / 10))
        return self.smoothed(power) / total + FLOOR, 10 * np.log10(total)


class Described:
    """An extractor whose frames are `describe(shape, level)`, and at the end `conclude` of them."""

    def __init__(
        self,
        transform: Transform,
        describe: Callable[[Frames, Frames], Frames],
        conclude: Callable[[Frames], Frames] = lambda frames: frames,
        shapes: type[Shapes] = Shapes,
    ) -> None:
        self.input, self.describe, self.conclude = Input(transform, shapes), describe, conclude
        self.parts: list[Frames] = []

    def push(self, shapes_and_levels: tuple[Frames, Frames]) -> None:
        self.parts.append(self.describe(*shapes_and_levels))

    def finish(self) -> Frames:
        parts, self.parts = self.parts, []
        return self.conclude(np.concatenate(parts)) if parts else np.zeros((0, 1), np.float32)
