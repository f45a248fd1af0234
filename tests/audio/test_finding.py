import random
import shutil

from support import ROOT, SAMPLES, encode
from vampbic.audio.finding import find_audio


def test_a_folder_search_finds_whatever_would_be_read_and_nothing_else(tmp_path):
    for name in ("a.nut", "b.sox", "c.g722"):
        encode(tmp_path / name, "-t", 1)
    encode(tmp_path / "tape", "-t", 1, "-f", "wav")
    encode(tmp_path / "d.dat", "-t", 1, "-f", "mpeg")
    (tmp_path / "broken.mp3").write_text("This should be reported.")
    recordings = set(tmp_path.iterdir())
    for other in (SAMPLES / "speakers.txt", ROOT / "README.md", ROOT / "docs" / "result.png"):
        shutil.copy(other, tmp_path)
    (tmp_path / "random.bin").write_bytes(random.Random(0).randbytes(500_000))
    (tmp_path / "list.m3u").write_text("#EXTM3U\ntape\n")
    (tmp_path / "empty").touch()
    failures = []
    assert (set(find_audio([tmp_path], failures.append)), failures) == (recordings, [])
