"""What is read off the recording itself, so that no one has to tune it."""

import numpy as np

from vampbic.base.arrays import Frames

SAMPLE_FRAMES = 30_000  # Frames: enough to calibrate on, however long the recording.
STRETCH_FRAMES = 1_000
# Features are in dB or alike. Less spread than this is rounding noise, and must stay small.
LEAST_SPREAD = 0.05


def standardised(frames: Frames) -> Frames:
    """Zero mean and unit variance. Frames of NaN stay as they are."""
    sample = _sample(frames)
    if not len(sample):
        return frames
    scaled: Frames = frames - sample.mean(axis=0, dtype=np.float64).astype(np.float32)
    scaled /= np.maximum(sample.std(axis=0), LEAST_SPREAD)
    return scaled


def whitened_by_steps(frames: Frames) -> Frames:
    """Frames in units of their change from one to the next, which says least about the source."""
    steps = np.diff(frames, axis=0)
    steps = steps[~np.isnan(steps[:, 0])].astype(np.float64)
    covariance = steps.T @ steps / max(len(steps), 1) + 1e-3 * np.eye(frames.shape[1])
    return np.asarray(frames @ np.linalg.cholesky(np.linalg.inv(covariance)).astype(np.float32))


def correlation_time(frames: Frames, hop: float) -> float:
    """τ: how many frames make one independent observation. BIC assumes that it is 1."""
    x = _sample(frames).astype(np.float64)
    half, lags = round(1 / hop), round(0.3 / hop)
    if len(x) <= 2 * lags:
        return 1.0
    sums = np.pad(x, ((half + 1, half), (0, 0)), mode="reflect").cumsum(axis=0)
    x -= (sums[2 * half + 1 :] - sums[: len(x)]) / (2 * half + 1)
    variances, axes = np.linalg.eigh(x.T @ x / len(x))
    x = x @ (axes / np.sqrt(np.abs(variances) + 1e-6))
    return 1 + 2 * sum(float(np.vdot(x[k:], x[:-k]) / x[k:].size) ** 2 for k in range(1, lags))


def _sample(frames: Frames) -> Frames:
    """Stretches from all over the frames that aren't NaN."""
    heard = np.flatnonzero(~np.isnan(frames[:, 0]))
    if len(heard) > SAMPLE_FRAMES:
        starts = np.linspace(0, len(heard) - STRETCH_FRAMES, SAMPLE_FRAMES // STRETCH_FRAMES)
        heard = heard[np.add.outer(starts.astype(int), np.arange(STRETCH_FRAMES)).ravel()]
    return frames[heard]
