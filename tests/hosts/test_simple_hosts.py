"""The plugin in vamp-simple-host and in the Python vamp module."""

import pickle
import subprocess
import sys

import numpy as np
import psutil
import pytest
import soundfile

import vampbic
from support import PAPER_METHODS, RATE, SAMPLES, finds_the_speakers, gone, needs, speech, wait_for
from trouble import TROUBLES
from vampbic import Annotation, Segment

pytestmark = pytest.mark.slow

# A host fixes its search path at first use, so each run gets a process.
COLLECT = """
import pickle, sys, vamp
samples, rate, key, output, options = pickle.load(sys.stdin.buffer)
rows = [
    (float(f["timestamp"]), float(f.get("duration", 0)), f["label"], f.get("values"))
    for f in vamp.process_audio(samples, rate, key, output, **options)
]
pickle.dump(rows, sys.stdout.buffer)
"""


@pytest.fixture
def collect(host_environment):
    def run(samples, rate, method="auto", output="segments", **options):
        given = pickle.dumps(
            (np.array(samples.T, order="C"), rate, f"vampbic:{method}", output, options)
        )
        command = [sys.executable, "-E", "-c", COLLECT]
        done = subprocess.run(
            command, input=given, capture_output=True, env=host_environment, check=True
        )
        return pickle.loads(done.stdout)

    return run


def as_annotation(rows):
    return Annotation(
        tuple(Segment(start, start + length, label) for start, length, label, _ in rows)
    )


def simple_host(environment, *arguments):
    needs("vamp-simple-host")
    return subprocess.check_output(["vamp-simple-host", *arguments], env=environment, text=True)


def test_every_method_is_listed_and_auto_is_first(host_environment):
    listed = simple_host(host_environment, "--list-ids").split()
    assert listed[0] == "vamp:vampbic:auto"
    assert {f"vamp:vampbic:{name}" for name in PAPER_METHODS} < set(listed)


@pytest.mark.parametrize("method", vampbic.METHODS)
def test_vamp_simple_host_gives_the_librarys_boundaries(host_environment, wav, method):
    if f"vampbic:{method}" not in simple_host(host_environment, "--list-ids"):
        assert method == "conversation"
        pytest.skip("the hub refuses the model")
    printed = simple_host(host_environment, f"vampbic:{method}:boundaries", wav(44100))
    times = [float(line.split(":")[0]) for line in printed.splitlines()]
    assert times == pytest.approx(vampbic.segment(wav(44100), method=method).boundaries, abs=1e-4)


@pytest.mark.parametrize("method", ["auto", "dcap"])
@pytest.mark.parametrize(("block", "step"), [(64, 64), (1000, 1000), (4096, 512), (65536, 65536)])
def test_block_and_step_change_nothing(collect, method, block, step):
    found = as_annotation(collect(speech(), RATE, method, block_size=block, step_size=step))
    ours = vampbic.segment(speech(), sample_rate=RATE, method=method)
    assert found.boundaries == pytest.approx(ours.boundaries, abs=1e-4)
    assert [part.label for part in found] == [part.label for part in ours]
    assert found.duration == pytest.approx(ours.duration, abs=1e-3)


def test_a_step_longer_than_the_block_keeps_the_times(collect):
    assert finds_the_speakers(
        as_annotation(collect(speech(), RATE, block_size=8000, step_size=8200))
    )


@pytest.mark.parametrize("name", TROUBLES)
def test_troubled_audio(collect, name):
    assert finds_the_speakers(as_annotation(collect(*TROUBLES[name]())))


def test_parameters_and_the_curve(collect):
    given = {"distance": 1, "window": 1.3, "features": 2}
    curve = [row[3][0] for row in collect(speech(), RATE, "metric", "change", parameters=given)]
    ours = vampbic.segment(
        speech(), sample_rate=RATE, method="metric", distance="kl2", window=1.3, features="plp"
    )
    assert curve == pytest.approx(ours.curve.values[: len(curve)], rel=0.01, abs=0.5)
    assert len(curve) == 552


@pytest.mark.parametrize("output", ["segments", "boundaries", "change"])
def test_an_error_is_a_label_on_every_output(collect, output):
    ((_, _, label, _),) = collect(speech(), RATE, output=output, parameters={"channel": 2})
    assert label == "vampbic error: no channel 2: the audio has 1"


@pytest.mark.parametrize("rate", [111, 1094091])
def test_extreme_rates(collect, rate):
    assert as_annotation(collect(speech()[8000:10000], rate)).duration == pytest.approx(2000 / rate)


def test_a_killed_host_leaves_no_worker(host_environment, tmp_path):
    needs("vamp-simple-host")
    soundfile.write(tmp_path / "long.wav", np.tile(speech(), 30), RATE)
    command = ["vamp-simple-host", "vampbic:dcap", tmp_path / "long.wav"]
    with psutil.Popen(command, env=host_environment, stderr=subprocess.DEVNULL) as host:
        (worker,) = wait_for(host.children)
        wait_for(lambda: worker.cpu_times().user > 1)
        host.kill()
    assert wait_for(lambda: gone(worker), 10)


@pytest.mark.parametrize("given", [{}, {"penalty": 0.36}])
def test_as_published_uses_the_penalty_that_the_dialog_shows(collect, given):
    found = collect(speech(), RATE, "growing", parameters=given | {"as_published": 1})
    ours = vampbic.segment(speech(), sample_rate=RATE, method="growing", as_published=True, **given)
    assert ours.parameters["penalty"] == given.get("penalty", 1)
    assert as_annotation(found).boundaries == pytest.approx(ours.boundaries, abs=1e-4)


def test_the_plugin_can_segment_by_kind_and_by_item(collect):
    samples = soundfile.read(SAMPLES / "speech_and_music.ogg", dtype="float32")[0]
    found = as_annotation(collect(samples, RATE, parameters={"by": 1}))
    assert [part.label for part in found] == ["music", "speech"] * 2
    found = as_annotation(collect(samples, RATE, parameters={"by": 2}))
    assert [part.label for part in found] == ["01 Music", "02 Speech", "03 Music", "04 Speech"]
