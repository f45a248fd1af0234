import psutil
import pytest
import soundfile

import vampbic
from hosts.audacity import started
from support import needs
from vampbic import Annotation, Segment

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def program(tmp_path_factory, host_environment):
    needs("audacity", "Xvfb", "xdotool")
    with started(tmp_path_factory.mktemp("home"), host_environment) as audacity:
        yield audacity


@pytest.fixture
def audacity(program):
    yield program
    program.do("SelectAll:")
    program.do("RemoveTracks:")


def test_the_plugin_gives_the_command_lines_segments(audacity, wav):
    audacity.do(f'Import2: Filename="{wav(44100)}"')
    audacity.do("SelectAll:")
    audacity.do("AutoSegments:")
    ours = vampbic.segment(wav(44100))
    assert audacity.labels() == [
        [pytest.approx(p.start, abs=0.01), pytest.approx(p.end, abs=0.01), p.label] for p in ours
    ]
    family = psutil.Process().children(recursive=True)
    assert not [
        p for p in family if p.is_running() and "vampbic.plugin.worker" in " ".join(p.cmdline())
    ]


def test_a_selection_that_starts_late(audacity, wav):
    audacity.do(f'Import2: Filename="{wav(48000)}"')
    audacity.do("SelectAll:")
    audacity.do("SelectTime: Start=10 End=55")
    audacity.do("AutoSegments:")
    starts = [start for start, _, _ in audacity.labels()]
    samples = soundfile.read(wav(48000))[0][10 * 48000 : 55 * 48000]
    ours = vampbic.segment(samples, sample_rate=48000)
    assert starts == pytest.approx([10 + part.start for part in ours], abs=0.01)


def test_it_imports_our_labels(audacity, tmp_path):
    parts = [Segment(0, 7.48, "Zoë & <co>"), Segment(7.48, 7.48, "42"), Segment(15.52, 99.125, "")]
    vampbic.save(Annotation(tuple(parts)), tmp_path / "labels.txt")
    audacity.import_labels(tmp_path / "labels.txt")
    assert audacity.labels() == [[part.start, part.end, part.label] for part in parts]
