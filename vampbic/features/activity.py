"""Who speaks when within 10 s windows, by pyannote's segmentation-3.0 model."""

import logging
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from vampbic.audio.signal import RATE, continued
from vampbic.base.arrays import Frames, Samples
from vampbic.base.limits import cores
from vampbic.errors import ModelError
from vampbic.methods import ACTIVITY_SLOTS, ACTIVITY_SPAN, ACTIVITY_STRIDE, METHODS, Extraction

REPOSITORY, FILE = "onnx-community/pyannote-segmentation-3.0", "onnx/model.onnx"
REVISION = "733a93b6473d019a773298e08cefa686894b1854"
# An output frame hears 991 samples, and the next one starts 270 later. Its seven classes are
# nobody, each of three speakers alone, and each two of them together.
FIELD, STEP, CLASSES = 991, 270, 7
BATCH = 4


def model_file(given: str = "") -> Path:
    """The given copy, or else the hub's, which is fetched the first time."""
    if not METHODS["conversation"].installed:
        raise ModelError(
            'conversation needs the neural extra: in vampbic\'s folder, run pip install ".[neural]"'
        )
    if given:
        if not Path(given).is_file():
            raise ModelError(f"the model {given} is not a file")
        return Path(given)

    import huggingface_hub as hub

    if isinstance(kept := hub.try_to_load_from_cache(REPOSITORY, FILE, revision=REVISION), str):
        return Path(kept)
    if not hub.constants.HF_HUB_OFFLINE:
        logging.getLogger("vampbic").warning(
            "Fetching %s (6 MB, MIT licence) from huggingface.co, once. No audio is sent.",
            REPOSITORY,
        )
    try:
        return Path(hub.hf_hub_download(REPOSITORY, FILE, revision=REVISION))
    except Exception as error:  # The hub passes on its HTTP library's errors too.
        raise ModelError(
            f"the model can't be fetched ({type(error).__name__}). Run this once while online, or "
            f"copy https://huggingface.co/{REPOSITORY}/resolve/{REVISION}/{FILE} here and name it "
            "with --model"
        ) from None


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
    """Frames of ACTIVITY_SLOTS × 3 probabilities that a speaker is heard alone.

    Window w starts at frame w·ACTIVITY_STRIDE and fills slot w mod ACTIVITY_SLOTS.
    Its speakers' numbers mean nothing outside it.
    """

    def __init__(self, wanted: Extraction) -> None:
        self.session, self.hop = _session(model_file(wanted.model)), round(wanted.hop * RATE)
        self.threads = min(cores(), 4)
        self.pool = ThreadPoolExecutor(self.threads)
        self.held: Samples = np.zeros((1, 0), np.float32)
        self.windows: list[np.ndarray] = []
        self.batches: list[Future[Frames]] = []
        self.count = 0

    def push(self, samples: Samples) -> None:
        self.count += samples.shape[1]
        self.held = continued(self.held, samples)
        while self.held.shape[1] >= ACTIVITY_SPAN * self.hop:
            self._take_window()
            if len(self.windows) == BATCH:
                self._submit()

    def finish(self) -> Frames:
        self._take_window()
        self._submit()
        frames = np.zeros((self.count // self.hop + ACTIVITY_SPAN, ACTIVITY_SLOTS, 3), np.float32)
        with self.pool:
            for w, window in enumerate(w for batch in self.batches for w in batch.result()):
                frames[w * ACTIVITY_STRIDE :][:ACTIVITY_SPAN, w % ACTIVITY_SLOTS] = window
        return frames[: self.count // self.hop].reshape(-1, ACTIVITY_SLOTS * 3)

    def _take_window(self) -> None:
        window = np.zeros((1, ACTIVITY_SPAN * self.hop), np.float32)
        part = self.held[:, : window.shape[1]]
        if part.size:
            window[0, : part.shape[1]] = _mono(part)
        self.windows.append(window)
        self.held = self.held[:, ACTIVITY_STRIDE * self.hop :]

    def _submit(self) -> None:
        if len(self.batches) > self.threads:  # Or the audio would pile up in memory.
            self.batches[-self.threads - 1].result()
        self.batches.append(self.pool.submit(self._infer, np.stack(self.windows)))
        self.windows = []

    def _infer(self, windows: np.ndarray) -> Frames:
        alone = np.exp(_run(self.session, windows)[:, :, 1:4])
        nearest = np.round(((np.arange(ACTIVITY_SPAN) + 0.5) * self.hop - FIELD / 2) / STEP)
        return np.asarray(alone[:, nearest.astype(int).clip(0, alone.shape[1] - 1)])


def _mono(samples: Samples) -> np.ndarray:
    """The channels added, none against the loudest, at a gain that doesn't depend on the file's."""
    samples = samples - samples.mean(axis=1, keepdims=True)
    loudest = samples[np.abs(samples).sum(axis=1).argmax()]
    mix = np.where(samples @ loudest < 0, np.float32(-1), np.float32(1)) @ samples
    return np.asarray(mix / max(np.abs(mix).max(), 1e-20))
