"""Limits on input, well above real use, and on how much runs at once."""

import os

from vampbic.errors import AudioError

LONGEST = 100 * 3600.0
RATES = (100, 1_536_000)
CHANNELS = 64
LABEL_BYTES = 64 << 20
ENCODINGS = ("wav", "flac", "mp3", "ogg")  # In which clips can be asked for.
WORTH_A_PROCESS = 300.0  # Seconds of audio.


def check_audio(rate: float, channels: int, duration: float) -> None:
    if not RATES[0] <= rate <= RATES[1]:
        raise AudioError(f"the sample rate, {rate} Hz, is outside {RATES[0]} to {RATES[1]} Hz")
    if channels > CHANNELS:
        raise AudioError(f"{channels} channels is past the limit of {CHANNELS}")
    if duration > LONGEST:
        raise AudioError(f"the audio is longer than the limit of {LONGEST / 3600:g} hours")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def threads() -> int:
    """How many to use within one analysis. More would only add memory."""
    return min(cores(), 4)
