"""Samples as they really come, through the library."""

import logging
from functools import partial

import numpy as np
import pytest
import soxr
import threadpoolctl
from hypothesis import given, settings
from hypothesis import strategies as st

import vampbic
from support import PAPER_METHODS, RATE, SPEAKERS, expected, finds_the_speakers, speech
from trouble import TROUBLES
from vampbic import pipeline
from vampbic.audio.blocks import Block
from vampbic.pipeline import segment_blocks
from vampbic.processes import isolated

METHODS = ["auto", *PAPER_METHODS]


@pytest.mark.parametrize("name", TROUBLES)
def test_troubled_audio_gives_the_same_speakers(name):
    samples, rate = TROUBLES[name]()
    assert finds_the_speakers(vampbic.segment(samples, sample_rate=rate))


@settings(max_examples=8)
@given(st.integers(200, 200_000), st.sampled_from(["auto", "dcap"]), st.integers(0, 30_000))
@pytest.mark.slow
def test_neither_block_size_nor_a_hosts_padding_matters(size, name, zeros):
    sound = soxr.resample(speech()[: 25 * RATE], RATE, 44100)
    padded, method = np.r_[sound, np.zeros(zeros, np.float32)], vampbic.METHODS[name]
    blocks = (Block(padded[None, at : at + size], 44100) for at in range(0, len(padded), size))
    found = segment_blocks(blocks, method, method.settings({}), padding=1)
    whole = vampbic.segment(sound, sample_rate=44100, method=name)
    assert found.segments[:-1] == whole.segments[:-1]
    assert found.curve == whole.curve
    assert found.duration == pytest.approx(whole.duration)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "sound",
    [np.zeros(5 * RATE), np.zeros(1), np.ones(9 * RATE), speech()[8000:11200], speech()[8000:8001]],
    ids=["silence", "one zero", "constant", "0.2 s", "one sample"],
)
def test_next_to_nothing_is_one_segment(method, sound):
    result = vampbic.segment(sound, sample_rate=RATE, method=method)
    assert [(part.start, part.end) for part in result] == [(0, len(sound) / RATE)]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("hertz", [0, 440, 1000])
def test_digital_silence_or_a_tone_inside_is_one_stretch(method, hertz):
    steady = 0.1 * np.sin(2 * np.pi * hertz * np.arange(20 * RATE) / RATE)
    sound = np.r_[speech()[: 14 * RATE], steady, speech()[14 * RATE :]]
    result = vampbic.segment(sound, sample_rate=RATE, method=method)
    assert [t for t in result.boundaries if 15.5 < t < 32.5] == []
    assert min(abs(t - 34) for t in result.boundaries) < 0.5
    assert np.isfinite(result.curve.values).all()


# A significant peak is relative to the curve itself, so `metric` always finds some.
@pytest.mark.parametrize("method", [name for name in METHODS if name != "metric"])
def test_one_steady_sound_is_one_segment(method):
    noise = np.random.default_rng(0).normal(size=60 * RATE)
    assert len(vampbic.segment(noise, sample_rate=RATE, method=method)) == 1


def test_one_channel_can_be_picked():
    both = np.c_[np.random.default_rng(0).normal(size=len(speech())), speech()]
    assert vampbic.segment(both, sample_rate=RATE, channel=1).boundaries == []
    assert vampbic.segment(both.T, sample_rate=RATE, channel=2).boundaries == expected().boundaries
    with pytest.raises(vampbic.AudioError, match="no channel 3: the audio has 2"):
        vampbic.segment(both, sample_rate=RATE, channel=3)


def test_progress_rises_to_one_and_the_result_knows_its_origin():
    shares = []
    result = vampbic.segment(SPEAKERS, progress=shares.append)
    assert shares == sorted(shares)
    assert shares[-1] == pytest.approx(1)
    assert (result.source, result.sample_rate, result.method) == (SPEAKERS, RATE, "auto")
    assert result == expected()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"sensitivity": 2}, "sensitivity must be 0 to 1, not 2"),
        ({"shortest": float("nan")}, "shortest must be 0.1 to 600 s"),
        ({"sources": 1.5}, "a whole number from 0 to 50"),
        ({"penalty": 1}, "auto has no parameter penalty"),
        ({"method": "best"}, "choose from auto, conversation"),
        ({"method": "dcap", "votes": 6, "voters": 5}, "votes must be at most voters"),
        ({"method": "growing", "margin": 3}, "at most half of max_window"),
        ({"method": "metric", "distance": "far"}, "one of glr, kl2"),
        ({"sample_rate": None}, "need their sample_rate"),
        ({"sample_rate": 5}, "outside 100 to 1536000 Hz"),
    ],
)
def test_bad_settings_are_refused_with_their_range(arguments, message):
    with pytest.raises(vampbic.VampbicError, match=message):
        vampbic.segment(speech(), **{"sample_rate": RATE} | arguments)


def test_input_past_the_limits_is_refused():
    with pytest.raises(vampbic.AudioError, match="limit of 100 hours"):
        vampbic.segment(np.broadcast_to(0.0, 101 * 3600 * RATE), sample_rate=RATE)
    with pytest.raises(vampbic.AudioError, match="limit of 64"):
        vampbic.segment(np.zeros((65, 1000)), sample_rate=RATE)


@settings(max_examples=120)
@given(st.sampled_from(METHODS), st.data())
@pytest.mark.slow
def test_any_settings_in_range_work_or_are_refused(name, data):
    chosen = {}
    for p in data.draw(st.lists(st.sampled_from(vampbic.METHODS[name].parameters), max_size=4)):
        ends = [type(p.default)(end) for end in (p.low, p.high)]
        chosen[p.name] = data.draw(st.sampled_from(p.choices or ends))
    try:
        result = vampbic.segment(
            speech()[5 * RATE : 11 * RATE], sample_rate=RATE, method=name, **chosen
        )
    except (vampbic.SettingsError, vampbic.AudioError) as error:
        assert any(key in str(error) for key in chosen)
    else:
        assert all(part.duration > 0 for part in result)
        assert result.duration == 6


def test_the_callers_thread_settings_are_left_alone():
    def counts():
        return [pool["num_threads"] for pool in threadpoolctl.threadpool_info()]

    expected()
    with threadpoolctl.threadpool_limits(2):
        before, during = counts(), []
        vampbic.segment(SPEAKERS, progress=lambda _: during.append(counts()))
        assert during[0] == before == counts()


@pytest.mark.slow
def test_a_long_file_in_a_child_gives_the_same_result_progress_and_errors(monkeypatch):
    here, shares = expected(), []
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    monkeypatch.setattr(pipeline, "WORTH_A_PROCESS", 10)
    monkeypatch.setattr(pipeline, "extract", None)  # So it can't have run here.
    assert vampbic.segment(SPEAKERS, progress=shares.append).boundaries == here.boundaries
    assert shares[-1] == pytest.approx(1)
    with pytest.raises(vampbic.AudioError, match="no channel 2"):
        vampbic.segment(SPEAKERS, channel=2)


@pytest.mark.slow
@pytest.mark.parametrize("end", [0, 900])
def test_long_samples_in_a_child_give_the_same_result_and_errors(monkeypatch, end):
    """An excerpt's result fills the pipe while there are still samples to send."""
    samples = np.resize(speech(), 1000 * RATE)
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    here = vampbic.segment(samples, sample_rate=RATE, end=end)
    monkeypatch.delenv("OPENBLAS_NUM_THREADS")
    monkeypatch.setattr(pipeline, "extract", None)  # So it can't have run here.
    assert vampbic.segment(samples, sample_rate=RATE, end=end).boundaries == here.boundaries
    with pytest.raises(vampbic.AudioError, match="no channel 2"):
        vampbic.segment(samples, sample_rate=RATE, channel=2)
    with pytest.raises(vampbic.AudioError, match="array of numbers"):
        vampbic.segment(samples.astype(complex), sample_rate=RATE)


def test_a_childs_notices_reach_the_callers_logger(caplog, capfd):
    isolated.feed_to_child(partial(logging.getLogger("vampbic").warning, "%.0s100%% done"), [])
    assert (caplog.messages, capfd.readouterr().err) == (["100% done"], "")


@pytest.mark.parametrize("given", [SPEAKERS, "samples"])
def test_an_excerpt_keeps_the_recordings_timeline(given):
    audio, rate = (speech(), RATE) if given == "samples" else (given, None)
    found = vampbic.segment(audio, sample_rate=rate, start="0:10", end=40)
    alone = vampbic.segment(speech()[10 * RATE : 40 * RATE], sample_rate=RATE)
    assert (found[0].start, found[-1].end, found.extent) == (10, 40, 30)
    assert found.boundaries == pytest.approx([10 + time for time in alone.boundaries])
    assert len(found.boundaries) == len(found.points()) > 2
    assert found.curve.start == pytest.approx(10 + alone.curve.start)
    assert found.plot().axes[0].get_xlim() == (10, 40)


def test_an_excerpt_may_end_late_but_not_start_late():
    assert vampbic.segment(SPEAKERS, start=45, end=999)[-1].end == pytest.approx(
        expected().duration
    )
    with pytest.raises(vampbic.AudioError, match="before the start at 999 s"):
        vampbic.segment(SPEAKERS, start=999)
    with pytest.raises(vampbic.SettingsError, match="end must be after start"):
        vampbic.segment(SPEAKERS, start=9, end=9)
