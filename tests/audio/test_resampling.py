import numpy as np
import pytest
import soxr
from hypothesis import given, settings
from hypothesis import strategies as st

from support import RATE
from vampbic.audio.resampling import resampled
from vampbic.base.banded import Banded

USUAL = [16050, 22050, 24000, 32000, 44100, 48000, 96000, 192000]
OTHERS = [8000, 11025, 44056, 384000]


def at_16_khz(samples, rate, cuts=()):
    blocks = np.hsplit(np.atleast_2d(samples).astype(np.float32), list(cuts))
    return np.hstack(list(resampled(blocks, rate, len(blocks[0]))))


def tone(frequency, rate):
    return np.sin(2 * np.pi * frequency * np.arange(rate) / rate)


@pytest.mark.parametrize("rate", USUAL + OTHERS)
def test_a_tone_keeps_its_level_and_its_phase(rate):
    for frequency in np.array([0.01, 0.3, 0.85]) * min(rate, RATE) / 2:
        error = at_16_khz(tone(frequency, rate), rate)[0] - tone(frequency, RATE)
        assert np.abs(error[500:-500]).max() < 0.002


@pytest.mark.parametrize("rate", USUAL[1:])
def test_what_lies_above_9_khz_is_60_db_down(rate):
    for frequency in np.linspace(9000, 0.49 * rate, 7):
        assert np.abs(at_16_khz(tone(frequency, rate), rate)[0, 500:-500]).max() < 0.001


@settings(max_examples=30)
@given(st.sampled_from(USUAL + OTHERS), st.integers(1, 450_000), st.integers(0, 99))
def test_the_length_is_soxrs_however_the_samples_arrive(rate, length, seed):
    rng = np.random.default_rng(seed)
    samples = rng.standard_normal((2, length), np.float32)
    whole = at_16_khz(samples, rate)
    assert whole.shape[1] == pytest.approx(len(soxr.resample(samples[0], rate, RATE)), abs=1)
    assert np.array_equal(at_16_khz(samples, rate, np.sort(rng.integers(length, size=5))), whole)


@pytest.mark.parametrize("rate", [8000, 44100, 48000])
@pytest.mark.parametrize("alike", [0, 199_999, 300_000, 500_000])
def test_channels_that_part_at_any_time_are_each_resampled_as_if_alone(alike, rate):
    samples = np.random.default_rng(0).normal(size=(3, 500_000))
    samples[1:, :alike] = samples[0, :alike]
    alone = [at_16_khz(channel, rate)[0] for channel in samples]
    assert np.allclose(at_16_khz(samples, rate), alone, atol=1e-6)


@given(st.integers(1, 60), st.integers(1, 60), st.integers(0, 9), st.integers(0, 5))
def test_a_banded_product_is_the_full_one(inputs, outputs, reach, rows):
    rng = np.random.default_rng(0)
    in_band = np.abs(np.c_[:inputs] - np.linspace(0, inputs - 1, outputs).round()) <= reach
    matrix, values = rng.normal(size=in_band.shape) * in_band, rng.random((rows, inputs), "f")
    assert Banded(matrix)(values) == pytest.approx(values @ matrix, abs=1e-5)
