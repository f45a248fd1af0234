import csv
import re
import subprocess

import numpy as np
import pytest
import soundfile
from matplotlib.image import imread

import vampbic
from support import needs
from vampbic import Annotation, Segment

pytestmark = pytest.mark.slow


@pytest.fixture
def sonic_visualiser(tmp_path, host_environment):
    """Runs a script in the real program, without a screen."""
    needs("sonic-visualiser")
    environment = host_environment | {"HOME": str(tmp_path), "QT_QPA_PLATFORM": "offscreen"}
    version = subprocess.check_output(
        ["sonic-visualiser", "--version"], env=environment, stderr=subprocess.STDOUT, text=True
    )
    preferences = tmp_path / ".config" / "sonic-visualiser" / "Sonic Visualiser.conf"
    preferences.parent.mkdir(parents=True, exist_ok=True)
    preferences.write_text(
        f"[Preferences]\nnetwork-permission-{re.search(r'(?m)^[0-9.]+$', version)[0]}=false\n"
    )

    def run(*lines):
        (tmp_path / "script").write_text("\n".join([*lines, "/quit", ""]))
        options = ["--no-audio", "--no-osc", "--no-splash", "--osc-script", tmp_path / "script"]
        subprocess.run(
            ["sonic-visualiser", *options], env=environment, capture_output=True, timeout=120
        )

    return run


@pytest.mark.parametrize("rate", [44100, 48000])
def test_the_plugin_gives_the_command_lines_segments(sonic_visualiser, tmp_path, wav, rate):
    (tmp_path / "a.wav").symlink_to(wav(rate))
    script = [f"/open {tmp_path}/a.wav"]
    for output in ("segments", "boundaries", "change"):
        script += [
            f"/transform vamp:vampbic:auto:{output}",
            f"/exportlayer {tmp_path}/{output}.csv",
        ]
        script += [f"/exportlayer {tmp_path}/{output}.svl"]
    sonic_visualiser(*script)
    ours = vampbic.segment(wav(rate))
    for name in ("segments.csv", "segments.svl", "boundaries.csv", "boundaries.svl"):
        exported = vampbic.load(tmp_path / name)
        assert exported.boundaries == pytest.approx(ours.boundaries, abs=0.01), name
        assert [p.label for p in exported][-7:] == [p.label for p in ours][-7:]
    assert 'plotStyle="1"' in (tmp_path / "segments.svl").read_text()  # Filled and coloured.
    assert len(list(csv.reader((tmp_path / "change.csv").open()))) > 500


@pytest.mark.parametrize("rate", [44100, 48000])
@pytest.mark.parametrize("suffix", ["svl", "sv"])
def test_a_region_is_drawn_over_its_sound(sonic_visualiser, tmp_path, rate, suffix):
    """An export would give back our own numbers even at a wrong rate, so this looks at pixels."""
    samples = np.zeros(20 * rate)
    samples[12 * rate : 16 * rate] = 0.9 * np.sin(np.arange(4 * rate))
    soundfile.write(tmp_path / "a.wav", samples, rate)
    labels = Annotation((Segment(12, 16, "x & <y>"), Segment(19.999, 20)))
    vampbic.save(labels, tmp_path / f"a.{suffix}", audio=tmp_path / "a.wav")
    vampbic.save(
        Annotation(labels.segments[1:]), tmp_path / f"bare.{suffix}", audio=tmp_path / "a.wav"
    )

    def picture(name):
        audio = [f"/open {tmp_path}/a.wav"] * (suffix == "svl")
        sonic_visualiser(
            *audio, f"/open {tmp_path}/{name}.{suffix}", f"/exportimage {tmp_path}/{name}.png"
        )
        return imread(tmp_path / f"{name}.png")[..., :3]

    bare, marked = picture("bare"), picture("a")
    width = min(bare.shape[1], marked.shape[1])
    bare, marked = bare[:, :width], marked[:, :width]
    inked = (np.abs(bare - np.median(bare, axis=1, keepdims=True)).max(axis=2) > 0.1).mean(
        axis=0
    ) > 0.4
    tinted = (np.abs(marked - bare).max(axis=2) > 0.05).mean(axis=0) > 0.8
    sound, region = (
        np.flatnonzero(np.convolve(m, np.ones(5), "same") == 5) for m in (inked, tinted)
    )
    assert len(sound) > 50
    assert (region[0], region[-1]) == pytest.approx((sound[0], sound[-1]), abs=3)
