"""The training examples, which need no PyTorch."""

import subprocess
import sys

import pytest

from support import ROOT

CHECK = """
import numpy as np, soundfile
from training.programmes import Studio
from training.sources import Source
from training.synthesis import made_up_sources
from vampbic.features import network
from vampbic.segmentation import KINDS

sound = soundfile.read("sample_audio/speakers.ogg", dtype="float32")[0]
real = [Source.of(kind, kind, part) for kind, part in zip(KINDS, np.array_split(sound, 5))]
made_up = list(made_up_sources(real, np.random.default_rng(0)))
assert {source.kind for source in made_up} == {"solo", "choir", "noise"}
studio = Studio(real + made_up, [np.random.default_rng(0).normal(size=8000)])
first, again, other = (studio.random_programme(np.random.default_rng(n)) for n in (1, 1, 2))
assert np.array_equal(first.frames, again.frames) and not np.array_equal(first.frames, other.frames)
assert first.frames.shape == (network.BLOCK_FRAMES * len(first.turns), network.FEATURES)
assert np.isfinite(first.frames).all() and set(np.bincount(first.voices)) == {3}
"""


@pytest.mark.slow
def test_programmes_are_seeded_and_line_up_with_their_labels():
    """In a process of its own, since `training` isn't installed."""
    done = subprocess.run([sys.executable, "-c", CHECK], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
