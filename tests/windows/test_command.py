import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import psutil
import pytest
import soundfile

import vampbic
from support import COMMAND, RATE, SAMPLES, SPEAKERS, copies, expected, invoke, speech, wait_for
from vampbic.base.paths import UserPath

SCRIPT = Path(sys.executable).with_name("vampbic.exe")


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def command(*arguments):
    return subprocess.run([SCRIPT, *map(str, arguments)], capture_output=True, timeout=600)


def rows(labels):
    return [(round(part.start, 3), part.label) for part in labels]


@pytest.fixture(scope="module")
def long_file(tmp_path_factory):
    """Long enough to be decoded by a child."""
    path = tmp_path_factory.mktemp("long") / "longue é.flac"
    soundfile.write(path, np.tile(speech(), 6), RATE)
    return path


@pytest.mark.parametrize("method", ["auto", "conversation", "dcap"])
def test_a_folder_on_two_workers_gives_linuxs_segments(method):
    linux = Path(os.environ.get("VAMPBIC_LINUX_RESULTS", "nowhere"), method)
    if not linux.exists():
        pytest.skip("needs the results of Linux")
    done = command("segment", SAMPLES, "-m", method, "-j", 2, "-f", "json,png,html", "-o", "out")
    assert done.returncode == 0, done.stderr
    for path in linux.glob("*.json"):
        ours, theirs = vampbic.load(f"out/{path.name}"), vampbic.load(path)
        assert (ours.mfcc_library, theirs.mfcc_library) == ("numpy", "essentia")
        assert rows(ours) == rows(theirs)
    assert len(list(Path("out").glob("*.json"))) == 3


def test_the_library_reads_a_long_file_in_children(long_file, monkeypatch):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    shares = []
    result = vampbic.segment(long_file, progress=shares.append)
    assert (len(result), shares[-1]) == (6 * len(expected()), 1)


def test_a_feature_of_essentias_says_so():
    done = invoke("segment", SPEAKERS, "-m", "metric", "--features", "chroma")
    assert (done.returncode, "need Essentia" in done.stderr) == (1, True)


@pytest.mark.parametrize(
    "name",
    ["Zoë 歌.ogg", "aux.ogg", "con\\nul.x.ogg", "\\".join(["ab" * 45] * 3) + "\\a.ogg"],
    ids=["accents", "reserved", "reserved folder", "long"],
)
def test_awkward_names_are_segmented_found_again_and_split(name, tmp_path):
    audio, stem = UserPath(tmp_path, "in", name), name.removesuffix(".ogg")
    copies(UserPath(tmp_path, "in"), name)
    job = "segment", tmp_path / "in", "-o", "out\\labels", "-f", "audacity,json,html,eaf,sv"
    assert "1 segmented" in invoke(*job).stderr
    assert "1 already done" in invoke(*job).stderr
    result = vampbic.load(f"out\\labels\\{stem}.json")
    assert (rows(result), result.source) == (rows(expected()), audio)
    assert "%3F" not in UserPath(f"out\\labels\\{stem}.html").read_text("utf-8")
    for encoding in ([], ["--encode", "wav"]):
        done = invoke("split", "in", "--labels", "out\\labels", "-o", "clips", *encoding)
        assert "8 clips" in done.stderr
    assert len(os.listdir(UserPath("clips", stem))) == 16


def test_a_result_links_to_a_recording_on_another_drive(tmp_path):
    if tmp_path.drive == SPEAKERS.drive:
        pytest.skip("needs two drives")
    assert invoke("segment", SPEAKERS, "-f", "html,eaf", "-o", tmp_path).returncode == 0
    assert SPEAKERS.as_uri() in (tmp_path / "speakers.html").read_text("utf-8")


def test_patterns_are_expanded_but_brackets_are_a_name():
    for name in ("take 1", "take [1]"):
        Path(f"{name}.txt").write_text("0\t1\tA\n")
    assert command("summary", "take [1].txt").stdout.startswith(b"# take [1].txt\n")
    assert b"All 2 files" in command("summary", "take*.txt").stdout


def test_what_is_printed_into_a_file_is_utf_8_whatever_the_code_page():
    Path("歌.txt").write_bytes("0\t1\tZoë 歌\n".encode())
    assert "  Zoë 歌" in command("summary", "歌.txt").stdout.decode()
    assert b"\r\r" not in command("summary", "歌.txt", "--csv").stdout
    assert "詩.txt" in command("summary", "詩.txt").stderr.decode()


def test_a_file_that_is_held_open_is_named_and_nothing_is_replaced():
    job = "segment", SPEAKERS, "-o", "out", "-f", "audacity,csv", "--overwrite"
    invoke(*job)
    before = {path: path.read_bytes() for path in Path("out").iterdir()}
    with open("out/speakers.csv"):
        done = invoke(*job, "--by", "kind")
    assert (done.returncode, "speakers.csv: another program has it" in done.stderr) == (1, True)
    assert {path: path.read_bytes() for path in Path("out").iterdir()} == before
    assert invoke(*job, "--by", "kind").returncode == 0
    assert len(vampbic.load("out/speakers.csv")) == 1


@pytest.mark.parametrize("how", ["interrupted", "killed"])
def test_a_batch_that_is_ended_leaves_no_process_and_resumes(how):
    copies(Path("in"), *(f"{number}.ogg" for number in range(12)))
    job = [*COMMAND, "segment", "in", "-o", "out", "-f", "json", "-j", "2"]
    done = subprocess.run(
        [sys.executable, Path(__file__).with_name("end.py"), how, *job],
        capture_output=True,
        creationflags=subprocess.CREATE_NO_WINDOW,
        timeout=600,
    )
    status, children, printed = json.loads(done.stdout)
    assert len(children) >= 2
    wait_for(lambda: not any(map(psutil.pid_exists, children)), 20)
    if how == "interrupted":
        assert (status, "Interrupted" in printed, "Traceback" in printed) == (130, True, False)
    assert subprocess.run(job).returncode == 0
    assert all(rows(vampbic.load(f"out/{n}.json")) == rows(expected()) for n in range(12))
