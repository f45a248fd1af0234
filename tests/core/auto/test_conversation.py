import os
import subprocess
import sys

import numpy as np
import pytest
import soundfile

import vampbic
from support import RATE, SAMPLES, SPEAKERS, finds_the_speakers, run, speech
from vampbic.audio.blocks import array_blocks
from vampbic.base.streams import Stream
from vampbic.core.auto.method import Conversation
from vampbic.features import extract
from vampbic.features.models import model_file
from vampbic.methods.automatic import ACTIVITY, NETWORK, VOICE


@pytest.fixture(scope="module")
def model():
    try:
        return model_file()
    except vampbic.ModelError as error:
        if "can't be fetched" not in str(error):
            raise
        pytest.skip(f"the hub refuses the model: {error}")


def segment(samples, method="conversation"):
    return vampbic.segment(samples, sample_rate=RATE, method=method)


def test_it_finds_the_speakers_after_a_leader_in_cancelling_channels(model):
    sound = np.r_[np.zeros(3 * RATE + 77), speech()] / 1000
    assert finds_the_speakers(segment(np.c_[sound, -sound]), 3)


def test_singing_is_left_to_bic(model):
    result = vampbic.segment(SAMPLES / "singing.ogg", method="conversation", model=model)
    assert vampbic.evaluate(vampbic.load(SAMPLES / "singing.txt"), result).f == 1


def test_the_models_evidence_places_quick_turns():
    english, italian = speech()[: 6 * RATE], speech()[8 * RATE : 14 * RATE]
    turns = np.stack([english.reshape(5, -1), italian.reshape(5, -1)], axis=1).ravel()
    streams = extract(array_blocks(turns, RATE), [VOICE, NETWORK]).streams
    voice = streams[VOICE]
    speakers = np.eye(3, dtype=np.float32)[np.arange(len(voice)) // 60 % 2]
    windows = np.hstack([np.insert(speakers, 0, number, axis=1) for number in range(4)])
    method = Conversation(sensitivity=0.5, shortest=0.5, sources=0)
    found = method.find_changes(voice, streams[NETWORK], Stream(windows, voice.grid))
    assert found.times == pytest.approx(1.2 * np.arange(1, 10), abs=0.4)


def test_the_models_frames_line_up_with_the_audio(model):
    sound = np.random.default_rng(0).normal(0, 1e-4, 12 * RATE)
    sound[4 * RATE : 7 * RATE] += speech()[RATE : 4 * RATE]
    stream = extract(array_blocks(sound, RATE), [ACTIVITY]).streams[ACTIVITY]
    spoken = stream.grid.time_of(np.flatnonzero(stream.frames[:, 1:4].sum(axis=1) > 0.5))
    assert (spoken[0], spoken[-1]) == pytest.approx((4, 7), abs=0.2)


@pytest.mark.parametrize("sound", [np.zeros(RATE), speech()[:3200], speech()[5000:5001]])
def test_next_to_nothing_is_one_segment(model, sound):
    assert len(segment(sound)) == 1


@pytest.mark.slow
def test_offline_with_no_copy_it_says_what_to_do(tmp_path):
    offline = os.environ | {"HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    done = run("segment", SPEAKERS, "-m", "conversation", env=offline)
    assert done.returncode == 1
    assert "--model" in done.stderr


def test_a_file_that_is_no_model_is_named():
    with pytest.raises(vampbic.ModelError, match=r"speakers\.ogg is not the"):
        vampbic.segment(SPEAKERS, method="conversation", model=SPEAKERS)


@pytest.mark.slow
def test_without_the_extra_auto_works_and_conversation_says_how_to_get_it():
    code = """
import sys, vampbic
sys.modules["onnxruntime"] = sys.modules["huggingface_hub"] = None
print(len(vampbic.segment(sys.argv[1])))
vampbic.segment(sys.argv[1], method="conversation")"""
    done = subprocess.run([sys.executable, "-c", code, SPEAKERS], capture_output=True, text=True)
    assert done.stdout == "8\n"
    assert 'pip install ".[neural]"' in done.stderr


def test_the_model_hears_only_the_windows_that_hold_speech(model):
    song = soundfile.read(SAMPLES / "singing.ogg", dtype="float32")[0][: 40 * RATE]

    def activity(*specs):
        streams = extract(array_blocks(np.r_[song, speech()], RATE), specs).streams
        return streams[ACTIVITY].frames.reshape(-1, 4, 4)[..., 1:]

    guided, alone, second = activity(ACTIVITY, NETWORK), activity(ACTIVITY), round(1 / ACTIVITY.hop)
    assert alone[: 25 * second].any()
    assert not guided[: 25 * second].any()
    assert guided[48 * second :] == pytest.approx(alone[48 * second :], abs=1e-3)
