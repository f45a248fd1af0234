import os

import pytest
import soundfile
import soxr
from hypothesis import settings

from support import RATE, run, speech

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def plugin_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugins") / "mes plug-ins é"
    done = run("plugin", "install", "--dir", folder)
    assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture(scope="session")
def host_environment(plugin_folder):
    """With what would break a careless child, and without the shell's cache of models."""
    return os.environ | {
        "VAMP_PATH": str(plugin_folder),
        "PYTHONHOME": "/nowhere",
        "HF_HOME": "/nowhere",
    }


@pytest.fixture(scope="session")
def wav(tmp_path_factory):
    """The speakers as a stereo WAV file at a given rate."""
    folder = tmp_path_factory.mktemp("audio")

    def at(rate):
        path = folder / f"entretien é {rate}.wav"
        if not path.exists():
            soundfile.write(path, soxr.resample(speech(), RATE, rate)[:, None] * [1, 0.6], rate)
        return path

    return at
