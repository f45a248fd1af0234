"""Names from example clips. No voice here was trained on."""

import numpy as np
import pytest
import soundfile
import soxr

import vampbic
from support import RATE, SAMPLES, SPEAKERS, coloured, copies, invoke, speech

TURNS = vampbic.load(SPEAKERS.with_suffix(".txt"))
LATER = TURNS[4].start - 0.1  # The examples come from before this, and the recording from after.


def example(folder, name, language, change=lambda samples: samples):
    own = (p for p in TURNS if p.label == language and p.end < LATER)
    samples = np.concatenate([speech()[int(p.start * RATE) : int(p.end * RATE)] for p in own])
    (folder / name).parent.mkdir(exist_ok=True, parents=True)
    soundfile.write(folder / name, change(samples), RATE)


def by_telephone(samples):
    return soxr.resample(soxr.resample(samples, RATE, 8000), 8000, RATE)


def labels(folder, change=lambda samples: samples):
    later = change(speech()[int(LATER * RATE) :])
    return [p.label for p in vampbic.segment(later, sample_rate=RATE, voices=folder, sources=3)]


def test_known_people_are_named_and_a_stranger_is_not(tmp_path):
    example(tmp_path, "Carlo.flac", "Italian")
    example(tmp_path, "Zoe\u0308/studio.wav", "English")
    assert labels(tmp_path) == ["Carlo", "Speaker 1", "Zoë", "Carlo"]


def test_of_two_people_who_sound_the_same_neither_is_named(tmp_path):
    for name in ("Carlo.flac", "His twin.flac"):
        example(tmp_path, name, "Italian")
    assert labels(tmp_path) == ["Speaker 1", "Speaker 2", "Speaker 3", "Speaker 1"]


def test_a_stranger_does_not_get_a_label_that_is_someones_name(tmp_path):
    example(tmp_path, "Speaker 1.flac", "French")
    assert labels(tmp_path) == ["Speaker 2", "Speaker 1", "Speaker 3", "Speaker 2"]


def test_a_telephone_call_is_compared_only_with_examples_by_telephone(tmp_path):
    example(tmp_path, "Carlo/studio.flac", "Italian")
    assert "Carlo" not in labels(tmp_path, by_telephone)
    example(tmp_path, "Carlo/call.flac", "Italian", by_telephone)
    assert labels(tmp_path, by_telephone) == ["Carlo", "Speaker 1", "Speaker 2", "Carlo"]
    assert labels(tmp_path) == ["Carlo", "Speaker 1", "Speaker 2", "Carlo"]


def test_only_speech_is_named(tmp_path):
    example(tmp_path, "Carlo.flac", "Italian")
    for sound in (soundfile.read(SAMPLES / "singing.ogg")[0], np.zeros(RATE)):
        named, plain = (vampbic.segment(sound, sample_rate=RATE, voices=v) for v in (tmp_path, ""))
        assert named.segments == plain.segments


@pytest.mark.parametrize("samples", [coloured(0, (0, 9)), np.zeros(RATE), speech()[:RATE]])
def test_an_example_without_enough_speech_is_an_error(tmp_path, samples):
    soundfile.write(tmp_path / "Ana.wav", samples, RATE)
    done = invoke("segment", SPEAKERS, "--voices", tmp_path)
    assert (done.returncode, "too little speech to know Ana" in done.stderr) == (1, True)


def test_a_batch_names_every_recording_and_notices_new_examples(tmp_path):
    example(tmp_path / "people", "Carlo.flac", "Italian")
    job = "segment", copies(tmp_path / "in", "a.ogg", "b.ogg"), "--voices", tmp_path / "people"
    assert "2 segmented" in invoke(*job, "-o", tmp_path / "out").stderr
    for name in "ab":
        assert vampbic.load(tmp_path / f"out/{name}.txt").totals()["Carlo"].turns == 3
    assert "2 already done" in invoke(*job, "-o", tmp_path / "out").stderr
    example(tmp_path / "people", "June.flac", "French")
    assert "other settings" in invoke(*job, "-o", tmp_path / "out").stderr
