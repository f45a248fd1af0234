"""Who speaks when within 10 s windows, by pyannote's segmentation-3.0 model."""

import math
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from vampbic.audio.framing import Framer
from vampbic.base.arrays import Frames, Samples
from vampbic.base.limits import threads
from vampbic.base.streams import RATE, StreamSpec
from vampbic.errors import ModelError
from vampbic.features.models import model_file
from vampbic.features.network import Network

# An output frame hears 991 samples, and the next one starts 270 later. Its seven classes are
# nobody, each of three speakers alone, and each two of them together.
FIELD, STEP, CLASSES, SPEAKERS = 991, 270, 7, 3
WINDOW, OVERLAPS = 10.0, 4  # Seconds that the model hears, and how many windows cover a frame.
BATCH = 4  # Windows.
BLOCKS = 100  # Our own network's, in a window.


@cache
def _session(path: Path) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Batches run side by side instead, which scales better.
    options.log_severity_level = 4
    try:
        session = onnxruntime.InferenceSession(path.read_bytes(), options, ["CPUExecutionProvider"])
        if _run(session, np.zeros((1, 1, RATE), np.float32)).shape[2:] != (CLASSES,):
            raise ValueError("its output has the wrong shape")
    except Exception as error:  # ONNX Runtime's errors have no common base.
        raise ModelError(f"{path} is not the segmentation-3.0 model: {error}") from None
    return session


def _run(session: Any, windows: np.ndarray) -> np.ndarray:
    """Log-probabilities (windows, frames, classes)."""
    return np.asarray(session.run(["logits"], {"input_values": windows})[0])


class Activity:
    """For each frame, each of the windows that cover it: its number, then for each of three
    speakers the probability that they are heard alone. Speakers' numbers mean nothing outside
    their window."""

    input = None

    def __init__(self, spec: StreamSpec) -> None:
        self.session, self.hop = _session(model_file(spec.model)), spec.hop_samples
        self.span = round(WINDOW / spec.hop)  # In frames, as is the stride.
        self.stride = self.span // OVERLAPS
        self.framer = Framer(self.span * self.hop, self.stride * self.hop)
        self.pool = ThreadPoolExecutor(threads())
        self.guide: Network | None = None  # With one, windows that hold no speech are left out.
        self.waiting = deque[tuple[int, Samples]]()  # For the guide, with their numbers.
        self.chosen: dict[int, np.ndarray] = {}
        self.batches: list[Future[dict[int, Frames]]] = []
        self.samples = self.count = 0

    def push(self, samples: Samples) -> None:
        self.samples += samples.shape[1]
        for window in self.framer.push(samples).swapaxes(0, 1):
            self.waiting.append((self.count, window))
            self.count += 1
        self._choose(len(self.guide.kinds) if self.guide else math.inf)

    def finish(self) -> Frames:
        self.waiting.append((self.count, self.framer.rest))
        self._choose(math.inf)
        if self.chosen:
            self._submit()
        count = self.samples // self.hop
        frames = np.zeros((count + self.span, OVERLAPS, 1 + SPEAKERS), np.float32)
        latest = np.arange(len(frames))[:, None] // self.stride
        frames[:, :, 0] = latest - (latest - np.arange(OVERLAPS)) % OVERLAPS
        with self.pool:
            for number, window in (item for b in self.batches for item in b.result().items()):
                frames[number * self.stride :][: self.span, number % OVERLAPS, 1:] = window
        return frames[:count].reshape(count, OVERLAPS * (1 + SPEAKERS))

    def _choose(self, judged: float) -> None:
        """Decide on the windows that lie within the blocks which the guide has judged."""
        while self.waiting and self.waiting[0][0] * BLOCKS // OVERLAPS + BLOCKS <= judged:
            number, window = self.waiting.popleft()
            first = number * BLOCKS // OVERLAPS
            kinds = self.guide.kinds[first : first + BLOCKS] if self.guide else []
            if window.size and (not kinds or _is_spoken(kinds)):
                self.chosen[number] = np.pad(_mono(window), (0, self.framer.size - window.shape[1]))
            if len(self.chosen) == BATCH:
                self._submit()

    def _submit(self) -> None:
        if len(self.batches) > threads():  # Or the audio would pile up in memory.
            self.batches[-threads() - 1].result()
        self.batches.append(self.pool.submit(self._infer, self.chosen))
        self.chosen = {}

    def _infer(self, windows: dict[int, np.ndarray]) -> dict[int, Frames]:
        outputs = _run(self.session, np.stack(list(windows.values()))[:, None])
        alone = np.exp(outputs[:, :, 1 : 1 + SPEAKERS])
        nearest = np.round(((np.arange(self.span) + 0.5) * self.hop - FIELD / 2) / STEP)
        by_frame = alone[:, nearest.astype(int).clip(0, alone.shape[1] - 1)]
        return dict(zip(windows, by_frame, strict=True))


def _is_spoken(kinds: list[str]) -> bool:
    """Whether speech is a fair share of what isn't noise. Singing is often taken for it briefly."""
    return 3 * kinds.count("speech") > len(kinds) - kinds.count("noise")


def _mono(samples: Samples) -> np.ndarray:
    """The channels added, none against the loudest, at a gain that doesn't depend on the file's."""
    samples = samples - samples.mean(axis=1, keepdims=True)
    loudest = samples[np.abs(samples).sum(axis=1).argmax()]
    mix = np.where(samples @ loudest < 0, np.float32(-1), np.float32(1)) @ samples
    return np.asarray(mix / max(np.abs(mix).max(), 1e-20))
