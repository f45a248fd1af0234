"""Made-up singers, choirs and noises, since real ones with an open licence are few.

Each way of making a choir has soloists that sound like it, so that only the number of voices
tells the two apart.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import soxr
from numpy.random import Generator
from scipy.ndimage import gaussian_filter1d
from scipy.signal import find_peaks, istft, lfilter, stft

from training.sources import Source
from vampbic.base.streams import RATE

SECONDS = 16
LENGTH = SECONDS * RATE
HOP = RATE // 100  # Samples in a frame of a melody or of a spectral envelope.
FRAMES = LENGTH // HOP + 1
SCALE = np.array([0, 2, 4, 5, 7, 9, 11])  # Semitones.
FRAMING = {"nperseg": 4 * HOP, "noverlap": 3 * HOP}


def made_up_sources(real: Sequence[Source], rng: Generator) -> Iterator[Source]:
    """As many of each sort as suits the number of real soloists."""
    speakers, singers = ([s for s in real if s.kind == kind] for kind in ("speech", "solo"))

    def anyone() -> Source:
        return rng.choice(singers if rng.random() < 0.25 else speakers)

    recipes = {
        "vocoded soloist": ("solo", 3.0, lambda: vocoded(anyone(), 0, rng)),
        "vocoded choir": ("choir", 2.5, lambda: vocoded(anyone(), rng.integers(1, 5), rng)),
        "copied singer": ("choir", 3.0, lambda: chorus(rng.choice(singers), rng)),
        "copied speaker": ("choir", 0.3, lambda: chorus(rng.choice(speakers), rng)),
        "applause": ("noise", 0.3, lambda: claps(rng.uniform(15, 300), rng)),
        "room tone": ("noise", 0.4, lambda: room_tone(rng)),
        "crowd": ("noise", 0.1, lambda: crowd(speakers, rng)),
    }
    for name, (kind, share, make) in recipes.items():
        for number in range(max(1, round(share * len(singers)))):
            yield Source.of(f"made up/{name}/{number}", kind, make())


def wander(length: int, period: float, rng: Generator) -> np.ndarray:
    """A smooth random curve of unit spread, which forgets itself in about `period` steps."""
    knots = gaussian_filter1d(rng.normal(size=int(4 * length / period) + 8), 2)
    return np.interp(np.arange(length) * 4 / period, np.arange(len(knots)), knots / knots.std())


def chorus(singer: Source, rng: Generator) -> np.ndarray:
    """One melody by many: each copy has its own timing, tuning and colour, and some harmonise."""
    melody = singer.excerpt(LENGTH, rng, speed=rng.uniform(0.7, 1.15))
    intervals = rng.choice([-12, -12, -8, -7, -5, -3, 4, 7, 12], rng.choice([0, 0, 1, 1, 2, 3]))
    parts = [melody, *(transposed(melody, 2 ** (step / 12), rng) for step in intervals)]
    looseness, time, mix = rng.uniform(0.5, 1.5), np.arange(LENGTH), np.zeros(LENGTH)
    for voice in range(rng.integers(4, 13)):
        # A delay that changes is a change of pitch: slowly for tuning, quickly for vibrato.
        delay = 0.02 * wander(FRAMES, 150, rng) + 0.0005 * wander(FRAMES, 8, rng)
        delay = np.interp(time, np.arange(FRAMES) * HOP, looseness * delay * RATE)
        copy = np.interp(time - delay - rng.normal(0, 0.02 * RATE), time, parts[voice % len(parts)])
        mix += rng.uniform(0.6, 1) * lfilter([1, *rng.normal(0, 0.3, 3)], 1, copy)
    return mix


def transposed(samples: np.ndarray, ratio: float, rng: Generator) -> np.ndarray:
    """Another pitch at the same tempo, by overlapping grains. A chorus hides their roughness."""
    grain, faster = RATE // 8, np.pad(soxr.resample(samples, ratio, 1), (0, RATE))
    result = np.zeros(len(samples) + grain)
    for start in range(0, len(samples), grain // 2):
        at = int(start / ratio) + rng.integers(80)
        result[start : start + grain] += np.hanning(grain) * faster[at : at + grain]
    return result[: len(samples)]


def vocoded(voice: Source, sections: int, rng: Generator) -> np.ndarray:
    """A voice's syllables sung to a random tune: alone, or by a choir of so many sections."""
    envelopes, voicing, nuclei = _analysed(voice, rng)
    frames, degrees, loudness = _tune(nuclei, rng)
    height = rng.uniform(-1, 1)  # From bass to soprano.
    steps = rng.choice([0, 0, -7, -7, -2, -4, 2, 7], max(sections, 1)) * (
        np.arange(max(sections, 1)) > 0
    )
    mix = np.zeros(LENGTH)
    for step in steps:
        semitones = 12 * ((degrees + step) // 7) + SCALE[(degrees + step) % 7]
        pitch = np.maximum(215 * 2 ** (0.85 * height + semitones / 12), 75)
        count = rng.integers(3 if sections < 3 else 1, 7) if sections else 1
        pulses = sum(_pulses(pitch, rng, alone=not sections) for _ in range(count)) / count**0.5
        warp = 2 ** (0.1 * height + 0.01 * step + rng.normal(0, 0.04))
        bins = (np.arange(len(envelopes)) / warp).astype(int).clip(max=len(envelopes) - 1)
        shape = envelopes[bins][:, frames] * loudness
        if sections:  # Singers don't move their mouths at one instant.
            shape = gaussian_filter1d(shape, rng.uniform(1, 4), axis=1)
        breath = np.linspace(0.02, rng.uniform(0.2, 1.2), len(shape))[:, None]
        tone, noise = (stft(x, **FRAMING)[2] for x in (pulses, rng.normal(size=LENGTH)))
        excitation = tone * voicing[frames] + noise * np.maximum(breath, 1 - voicing[frames])
        mix += istft(excitation * shape, **FRAMING)[1][:LENGTH]
    return mix


def _analysed(voice: Source, rng: Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Spectral envelopes (bins, frames), how voiced each frame is, and the syllables' middles."""
    power = np.abs(stft(voice.excerpt(LENGTH, rng), **FRAMING)[2]) ** 2
    low = power[4:48].sum(axis=0)  # 100 to 1200 Hz.
    voicing = (2 * low / (power[4:].sum(axis=0) + 1e-12) - 0.3).clip(0, 1)
    smooth = gaussian_filter1d(low, 2)[20:-20]
    nuclei = find_peaks(smooth, height=smooth.max() / 12, distance=10)[0]
    envelopes = np.sqrt(gaussian_filter1d(power, 4, axis=0))
    envelopes /= (envelopes**2).sum(axis=0) ** 0.2 + 1e-6  # Singing is more even than speech.
    return envelopes, voicing, 20 + (nuclei if len(nuclei) else smooth.argmax(keepdims=True))


def _tune(nuclei: np.ndarray, rng: Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each frame: which of the voice's frames is sung, on what degree, and how loud."""
    beat, leap, slurs = 20 * 4 ** rng.random(), rng.uniform(0.4, 2), rng.uniform(0, 0.6)
    notes, degree, nucleus = [], 0, nuclei[0]
    while sum(note.shape[1] for note in notes) < FRAMES:
        held = int(beat * rng.choice([0.5, 1, 1, 1, 2, 3]))
        onset = np.zeros(0)
        if rng.random() > slurs:
            nucleus = rng.choice(nuclei)
            onset = np.arange(nucleus - rng.integers(6, 14), nucleus - 2)
        frames = np.r_[onset, np.linspace(nucleus - 2, nucleus + 2, held).round()]
        degree = int(np.clip(round(0.9 * degree + rng.normal(0, leap)), -4, 5))
        rest = rng.random() < 0.08 and held < 50
        notes.append(np.array([frames, frames * 0 + degree, frames * 0 + (not rest)]))
    frames, degrees, sounding = np.hstack(notes)[:, :FRAMES]
    loudness = gaussian_filter1d(sounding, 3) * np.exp(0.25 * wander(FRAMES, 40, rng))
    return frames.astype(int), degrees.astype(int), loudness


def _pulses(pitch: np.ndarray, rng: Generator, alone: bool) -> np.ndarray:
    """One singer's glottal pulses at unit power, with glides, vibrato and an unsteady pitch."""
    cents = gaussian_filter1d(1200 * np.log2(pitch), rng.uniform(1.5, 5))
    vibrato = np.sin(np.cumsum(rng.uniform(0.28, 0.42) + 0.02 * wander(FRAMES, 50, rng)))
    cents += 70 * rng.random() ** 2 * vibrato * (1 + 0.4 * wander(FRAMES, 60, rng))
    cents += rng.uniform(8, 22) * wander(FRAMES, 40, rng) + 6 * wander(FRAMES, 4, rng)
    late = 0 if alone else 3 * wander(FRAMES, 100, rng)
    hertz = np.interp(np.arange(FRAMES) - late, np.arange(FRAMES), 2 ** (cents / 1200))
    cycles = np.cumsum(hertz) * HOP / RATE
    times = np.interp(np.arange(cycles[0] + rng.random(), cycles[-1]), cycles, np.arange(FRAMES))
    heights = np.sqrt(np.gradient(times)) * rng.normal(1, 0.03, len(times))
    fine = np.bincount((times * HOP * 8).astype(int), heights, 8 * LENGTH + 1)
    pulses = soxr.resample(fine.astype(np.float32), 8, 1, "LQ")[:LENGTH]
    return (pulses - pulses.mean()) / pulses.std()


def claps(per_second: float, rng: Generator) -> np.ndarray:
    """Bursts of noise from several pairs of hands, each with its own resonance."""
    mix = np.zeros(LENGTH)
    for _ in range(6):
        strikes = (rng.random(LENGTH) < per_second / 6 / RATE) * rng.lognormal(0, 0.6, LENGTH)
        bursts = lfilter([1], [1, -np.exp(-1 / rng.uniform(30, 200))], strikes)
        angle, radius = 2 * np.pi * rng.uniform(700, 2800) / RATE, rng.uniform(0.7, 0.92)
        poles = [1, -2 * radius * np.cos(angle), radius**2]
        mix += lfilter([1], poles, bursts * rng.normal(size=LENGTH))
    return mix


def room_tone(rng: Generator) -> np.ndarray:
    """Hiss or rumble, at times with mains hum."""
    noise = lfilter([1], [1, -rng.choice([0, 0.5, 0.9, 0.99])], rng.normal(size=LENGTH))
    phase = 2 * np.pi * rng.choice([50, 60]) * np.arange(LENGTH) / RATE
    hum = sum(np.sin(number * phase) * rng.random() / number for number in range(1, 8))
    return noise / noise.std() + hum * rng.choice([0, 0, 0.5, 3])


def crowd(speakers: Sequence[Source], rng: Generator) -> np.ndarray:
    return sum(speaker.excerpt(LENGTH, rng) for speaker in rng.choice(speakers, 20))
