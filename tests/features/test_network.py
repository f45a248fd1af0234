from pathlib import Path

import numpy as np
import pytest

from support import RATE, ROOT, speech
from vampbic.audio.blocks import array_blocks
from vampbic.features import extract, network
from vampbic.features.spectra import Spectrogram
from vampbic.methods.automatic import NETWORK


def outputs(samples):
    return extract(array_blocks(samples, RATE), [NETWORK]).streams[NETWORK].frames


def test_numpy_gives_pytorchs_output():
    """Training stored this case. Its weights weren't yet rounded to half precision."""
    with np.load(Path(__file__).with_name("network-case.npz")) as case:
        ours = network.infer(case["inputs"].astype(np.float32), network.trained_layers())
        assert ours == pytest.approx(
            case["outputs"], abs=0.003 * float(np.abs(case["outputs"]).max())
        )


@pytest.mark.parametrize("seconds", [0.1, 31.5, 40, 40.1, 75, 80])
def test_passages_give_what_one_pass_over_everything_gives(seconds):
    sound = np.r_[speech()[RATE:], speech() / 9][: round(seconds * RATE)]
    spectrogram = Spectrogram(network.TRANSFORM)
    power = np.vstack([spectrogram.push(sound[None]), spectrogram.finish()])
    whole = network.infer(network.features(power), network.trained_layers())
    assert outputs(sound) == pytest.approx(whole, abs=1e-3)


def test_gain_changes_nothing():
    sound = speech()[: 5 * RATE]
    assert outputs(sound / 1e5) == pytest.approx(outputs(sound), abs=1e-2)


def test_the_weights_are_small_and_no_pickle():
    path = ROOT / "vampbic" / "features" / "network.npz"
    assert path.stat().st_size < 2_000_000
    with np.load(path, allow_pickle=False) as stored:
        assert {array.dtype for array in stored.values()} == {np.dtype(np.float16)}
