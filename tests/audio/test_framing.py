import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from vampbic.audio.framing import Framer


@given(st.integers(1, 9), st.integers(1, 12), st.lists(st.integers(0, 20), min_size=1))
def test_windows_do_not_depend_on_how_the_samples_arrive(size, hop, lengths):
    samples, framer = np.arange(sum(lengths), dtype=np.float32), Framer(size, hop)
    pieces = np.split(samples[None], np.cumsum(lengths)[:-1], axis=1)
    found = [window.tolist() for piece in pieces for window in framer.push(piece)[0]]
    assert found == [list(range(at, at + size)) for at in range(0, len(samples) - size + 1, hop)]
