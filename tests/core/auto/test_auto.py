import runpy
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

import vampbic
from support import RATE, SAMPLES, coloured, expected, finds_the_speakers, speech
from vampbic.audio.blocks import array_blocks
from vampbic.core.auto.method import Auto
from vampbic.features import extract
from vampbic.methods.automatic import NETWORK, VOICE


def segment(samples, **controls):
    return vampbic.segment(samples, sample_rate=RATE, **controls)


def labels(result):
    """A letter for each segment: A for the first source heard, and s for silence."""
    sources = list(dict.fromkeys(part.label for part in result if part.label != "silence"))
    return "".join(
        "s" if p.label == "silence" else chr(65 + sources.index(p.label)) for p in result
    )


def turn(number):
    part = vampbic.load(SAMPLES / "speakers.txt")[number]
    return speech()[int(part.start * RATE) : int(part.end * RATE)]


def hiss(seconds):
    return np.random.default_rng(0).normal(0, 0.0005, int(seconds * RATE))


@pytest.mark.parametrize("name", ["speakers", "speech_and_music", "singing"])
def test_the_samples_come_out_right(name):
    score = vampbic.evaluate(
        vampbic.load(SAMPLES / f"{name}.txt"), vampbic.segment(SAMPLES / f"{name}.ogg")
    )
    assert score.f == 1
    assert min(score.purity, score.coverage) > 0.97
    assert score.timing_error < 0.1


def test_a_returning_voice_has_the_same_label():
    assert [part.label for part in expected()] == [f"Speaker {n}" for n in "12132312"]


def test_a_boundary_falls_in_the_pause():
    result = segment(np.r_[turn(0), hiss(1.2), turn(1)])
    assert result.boundaries == pytest.approx([len(turn(0)) / RATE + 0.6], abs=0.2)


@pytest.mark.parametrize("gap", [hiss(2.4), np.zeros(int(2.4 * RATE))], ids=["hiss", "zeros"])
def test_two_seconds_of_silence_are_a_segment(gap):
    result = segment(np.r_[turn(0), gap, turn(6)])
    assert labels(result) == "AsA"
    assert result[1].duration == pytest.approx(2.5, abs=0.2)


def test_a_pause_within_a_turn_is_no_boundary():
    assert labels(segment(np.r_[turn(0), hiss(1.5), turn(6)])) == "A"


def test_a_short_sound_between_silences_is_not_silence():
    assert labels(segment(np.r_[turn(0), hiss(3), turn(6)[8000:12000], hiss(3)])) == "AsAs"


def test_a_distant_voice_is_not_silence():
    assert labels(segment(np.r_[turn(0), turn(1) / 50, turn(6), turn(7) / 50])) == "ABAB"


def test_a_long_file_keeps_its_labels_from_scene_to_scene():
    turns = [(k % 3, 11 + k % 5) for k in range(45)]
    result = segment(coloured(0, *turns))
    assert labels(result) == "ABC" * 15
    assert result.boundaries == pytest.approx(np.cumsum([s for _, s in turns])[:-1], abs=0.05)


@pytest.mark.slow
def test_one_voice_for_ten_minutes_is_one_segment():
    singer = runpy.run_path(SAMPLES / "make.py")["singers"](
        np.random.default_rng(0), (247, 1.18, 1.5)
    )
    phrases = [np.r_[singer(3 + k % 4) / 10, hiss(0.3)] for k in range(125)]
    result = segment(np.concatenate(phrases))
    assert (labels(result), result.duration > 600) == ("A", True)


@pytest.mark.parametrize(("seconds", "wanted"), [(18, "ABA"), (27, "ABAC")])
def test_a_repeated_phrase_in_a_short_clip_is_no_source(seconds, wanted):
    assert labels(segment(speech()[: seconds * RATE])) == wanted


@pytest.mark.parametrize("sources", [1, 2, 3, 4])
def test_the_number_of_sources_is_obeyed(sources):
    assert len({part.label for part in segment(speech(), sources=sources)}) == sources


def test_sources_are_counted_over_all_scenes():
    result = segment(coloured(0, *[(k // 3, 30) for k in range(15)]), sources=2)
    assert set(labels(result)) == {"A", "B"}


def test_many_sources_are_not_forced_into_every_scene():
    result = segment(coloured(0, *[(k // 4 * 2 + k % 2, 30) for k in range(16)]), sources=9)
    assert len({part.label for part in result}) == 9
    assert len(result) < 20


def test_sensitivity_orders_the_number_of_segments():
    low, middle, high = (len(segment(speech(), sensitivity=s)) for s in (0, 0.5, 1))
    assert low < middle < high


@pytest.mark.parametrize("gain", [1e-7, 0.1, 32768])
def test_gain_changes_nothing(gain):
    assert segment(speech() * gain).boundaries == expected().boundaries


@pytest.mark.parametrize("seconds", [0.013, 1.0, 333.3])
def test_leading_zeros_only_shift_the_boundaries(seconds):
    result = segment(np.r_[np.zeros(round(seconds * RATE)), speech()])
    assert np.array(result.boundaries[-7:]) - seconds == pytest.approx(expected().boundaries)
    assert (result[0].label == "silence") == (seconds >= 2)


def test_a_long_leader_of_tape_hiss():
    result = segment(np.r_[hiss(700), speech()])
    assert labels(result) == "sABACBCAB"
    assert finds_the_speakers(result, 700)


def test_confidence_ranks_true_changes_above_forced_ones():
    found = segment(speech(), sensitivity=1).points()
    true = np.array(
        [np.abs(np.subtract(expected().boundaries, p.start)).min() < 0.3 for p in found]
    )
    confidences = np.array([part.confidence for part in found])
    assert np.greater.outer(confidences[true], confidences[~true]).mean() > 0.8


@settings(max_examples=40)
@given(
    st.lists(st.tuples(st.integers(-1, 3), st.floats(0.01, 4)), min_size=1, max_size=6),
    st.floats(0.1, 6),
    st.floats(0, 1),
    st.integers(0, 5),
)
def test_segments_tile_and_none_is_too_short(turns, shortest, sensitivity, sources):
    sound = np.concatenate([coloured(0, (k, s)) * (k >= 0) for k, s in turns])
    result = segment(sound, shortest=shortest, sensitivity=sensitivity, sources=sources)
    assert (result[0].start, result[-1].end) == (0, len(sound) / RATE)
    assert all(a.end == b.start and a.label != b.label for a, b in pairwise(result))
    assert len(result) == 1 or min(part.duration for part in result) >= shortest - 1e-6
    assert all(0 <= part.confidence <= 1 for part in result.segments[1:])
    assert len({part.label for part in result} - {"silence"}) <= (sources or 99)


def music(seconds):
    return soundfile.read(SAMPLES / "speech_and_music.ogg", dtype="float32")[0][: seconds * RATE]


def test_labels_and_kinds_say_what_is_sounding():
    result = segment(np.r_[music(10), turn(0), turn(1), np.zeros(3 * RATE), hiss(5) * 100])
    assert [(part.label, part.kind) for part in result] == [
        ("Music 1", "music"),
        ("Speaker 1", "speech"),
        ("Speaker 2", "speech"),
        ("silence", "silence"),
        ("Noise 1", "noise"),
    ]


@pytest.mark.parametrize("method", ["auto", "dcap"])
def test_by_kind_joins_neighbours_of_one_kind(method):
    result = vampbic.segment(SAMPLES / "speech_and_music.ogg", method=method, by="kind")
    assert [(part.label, part.kind) for part in result] == [("music",) * 2, ("speech",) * 2] * 2
    assert result.boundaries == pytest.approx([10.1, 25.8, 37], abs=0.3 if method == "auto" else 1)


def test_sources_and_shortest_win_over_a_change_of_kind():
    sound = np.r_[turn(0), music(4), turn(6)]
    assert [len(segment(sound, **given)) for given in ({}, {"sources": 1}, {"shortest": 5})][
        :2
    ] == [3, 1]
    assert min(part.duration for part in segment(sound, shortest=5)) >= 5


@pytest.mark.parametrize("decibels", [-35, -50])
def test_soft_music_is_not_silence(decibels):
    result = segment(np.r_[turn(0), music(10) * 10 ** (decibels / 20), turn(6)])
    assert [part.kind for part in result] == ["speech", "music", "speech"]


@pytest.mark.parametrize(("times", "extra"), [(2, 0), (3, 123), (6, 160)])
def test_audio_that_repeats_exactly_is_still_one_voice(times, extra):
    assert labels(segment(np.tile(np.r_[turn(3), np.zeros(extra)], times))) == "A"


def test_a_jingle_keeps_its_label_and_its_edges():
    pieces = [piece for number in (0, 1, 6, 7) for piece in (music(3), turn(number))]
    result = segment(np.concatenate(pieces))
    assert labels(result) == "ABACABAC"
    assert result.boundaries == pytest.approx(np.cumsum([*map(len, pieces)])[:-1] / RATE, abs=0.3)


def quick_exchange():
    voices = [np.concatenate([turn(n) for n in numbers]) for numbers in ((0, 2, 6), (1, 4, 7))]
    return np.stack([voice[: 13 * 19200].reshape(13, -1) for voice in voices], axis=1).ravel()


def test_turns_of_little_over_a_second_are_found():
    true = vampbic.Annotation(tuple(vampbic.Segment(t, t) for t in 1.2 * np.arange(1, 26)))
    assert vampbic.evaluate(true, segment(quick_exchange())).f > 0.9


def test_the_network_improves_a_real_result():
    streams = extract(array_blocks(quick_exchange(), RATE), [VOICE, NETWORK]).streams
    deaf = replace(streams[NETWORK], frames=np.ones_like(streams[NETWORK].frames))
    auto = Auto(sensitivity=0.5, shortest=0.5, sources=0)
    counts = [
        len(auto.find_changes(streams[VOICE], n).boundaries) for n in (streams[NETWORK], deaf)
    ]
    assert abs(counts[0] - 25) < abs(counts[1] - 25)


def test_a_close_call_suggests_sources():
    """Between a sensitivity that keeps a voice whole and one that splits it lies a close call."""
    sound = np.r_[turn(3), turn(5)]
    low, high = 0.0, 1.0
    for _ in range(6):
        middle = (low + high) / 2
        low, high = (
            (middle, high) if len(segment(sound, sensitivity=middle)) == 1 else (low, middle)
        )
    assert "--sources" in segment(sound, sensitivity=low).hint
    assert segment(sound, sensitivity=low, sources=1).hint is expected().hint is None
