import numpy as np
import soxr
from hypothesis import given
from hypothesis import strategies as st

from vampbic.audio.blocks import Block
from vampbic.audio.framing import Framer
from vampbic.audio.signal import Signal


@given(st.integers(1, 9), st.integers(1, 12), st.lists(st.integers(0, 20), min_size=1))
def test_windows_do_not_depend_on_how_the_samples_arrive(size, hop, lengths):
    samples, framer = np.arange(sum(lengths), dtype=np.float32), Framer(size, hop)
    pieces = np.split(samples[None], np.cumsum(lengths)[:-1], axis=1)
    found = [window.tolist() for piece in pieces for window in framer.push(piece)[0]]
    assert found == [list(range(at, at + size)) for at in range(0, len(samples) - size + 1, hop)]


@given(st.integers(0, 9), st.sampled_from([8000, 44100, 48000]))
def test_channels_that_part_at_any_time_are_each_resampled_as_if_alone(alike, rate):
    samples = np.random.default_rng(0).normal(size=(3, 9 * 5000)).astype(np.float32)
    samples[1:, : alike * 5000] = samples[0, : alike * 5000]
    blocks = (Block(part, rate) for part in np.hsplit(samples, 9))
    alone = [soxr.resample(channel, rate, 16000) for channel in samples]
    assert np.allclose(np.hstack(list(Signal(blocks))), alone, atol=1e-5)
