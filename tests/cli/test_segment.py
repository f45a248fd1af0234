import os
import resource
import signal
import socket
import subprocess
import sys

import numpy as np
import psutil
import pytest
import soundfile

import vampbic
from support import (
    COMMAND,
    RATE,
    SAMPLES,
    SPEAKERS,
    copies,
    expected,
    gone,
    invoke,
    listing,
    run,
    speech,
    wait_for,
)


@pytest.fixture(scope="module")
def long_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("long") / "long.wav"
    soundfile.write(path, np.tile(speech(), 20), RATE)
    return path


def test_without_a_folder_the_segments_are_printed(tmp_path):
    expected()  # So that there is no notice of compiling.
    done = run("segment", SPEAKERS)
    (tmp_path / "printed.txt").write_text(done.stdout)
    assert (done.returncode, done.stderr) == (0, "")
    assert vampbic.load(tmp_path / "printed.txt").boundaries == expected().boundaries


@pytest.mark.slow
def test_a_tree_is_mirrored_and_other_files_are_passed_over(tmp_path):
    audio = copies(tmp_path / "in", "a.ogg", "x/y/b.OGG", "x/y/b.wav", "x/._c.ogg", "d.e.ogg")
    for name in ("a.txt", "notes.doc", "cover.png"):
        (audio / name).write_text("not audio")
    assert invoke("segment", audio, "-o", tmp_path / "out").returncode == 0
    names = ("a", "d.e", "x/y/b.OGG", "x/y/b.wav")
    assert listing(tmp_path / "out") == [f"{n}.{s}" for n in names for s in ("mid", "svl", "txt")]


@pytest.mark.slow
def test_one_name_in_two_folders_gives_two_results(tmp_path):
    copies(tmp_path, "x/a.ogg", "y/a.ogg")
    run("segment", "x/a.ogg", "y/a.ogg", "x/a.ogg", "-o", "out", "-f", "csv", cwd=tmp_path)
    assert listing(tmp_path / "out") == ["x/a.ogg.csv", "y/a.ogg.csv"]


@pytest.mark.slow
def test_each_bad_file_gets_one_line_and_the_rest_go_on(tmp_path):
    copies(tmp_path, "good.ogg")
    (tmp_path / "empty.wav").touch()
    (tmp_path / "notes.txt").write_text("Side A was recorded indoors.\n" * 99)
    causes = {
        "empty.wav": "empty",
        "notes.txt": "not an audio",
        "no.wav": "No such",
    }
    done = run("segment", *causes, "good.ogg", "-o", "out", "-f", "audacity", cwd=tmp_path)
    assert (done.returncode, listing(tmp_path / "out")) == (1, ["good.txt"])
    for name, cause in causes.items():
        (line,) = (line for line in done.stderr.splitlines() if name in line)
        assert cause in line


def test_an_unwritable_output_is_found_before_the_analysis(tmp_path):
    (tmp_path / "a.wav").write_text("not audio")
    done = invoke("segment", tmp_path / "a.wav", "-o", tmp_path / "a.wav" / "out")
    assert (done.returncode, "can't write" in done.stderr) == (1, True)


@pytest.mark.slow
def test_a_write_that_fails_midway_leaves_nothing(tmp_path):
    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000))

    expected()  # The kernels are cached by now.
    done = run("segment", SPEAKERS, "-o", tmp_path, preexec_fn=little_room)
    assert (done.returncode, listing(tmp_path)) == (1, [])
    assert "speakers.svl: File too large" in done.stderr


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
@pytest.mark.slow
def test_an_interruption_leaves_no_process_and_no_partial_result(tmp_path, long_file, how):
    for name in "abc":
        (tmp_path / f"{name}.wav").symlink_to(long_file)
    command = [*COMMAND, "segment", tmp_path, "-o", tmp_path / "out", "-m", "dcap", "-j", "2"]
    with psutil.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        # A shell's background jobs ignore Ctrl-C, and would pass that on.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        children = wait_for(lambda: len(found := process.children(True)) > 2 and found)
        process.send_signal(how)
        message = process.communicate()[1]
    wait_for(lambda: all(map(gone, children)), 10)
    assert listing(tmp_path / "out") == []
    assert how == signal.SIGKILL or (process.returncode, "Interrupted" in message) == (130, True)


@pytest.mark.slow
def test_a_crashed_worker_loses_only_its_file(tmp_path):
    audio = copies(tmp_path / "in", *(f"{name}.ogg" for name in "abcde"))
    command = [*COMMAND, "segment", audio, "-o", tmp_path / "out", "-f", "csv"]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        wait_for(process.children)[0].kill()
        message = process.communicate()[1]
    assert (process.returncode, len(listing(tmp_path / "out"))) == (1, 4)
    assert ".ogg: crashed" in message


@pytest.mark.slow
def test_a_cluster_finishes_though_a_worker_is_killed(tmp_path):
    audio, out = copies(tmp_path / "in", *(f"{n}.ogg" for n in range(30))), tmp_path / "out"
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    address, dask = f"tcp://127.0.0.1:{port}", [sys.executable, "-m", "dask"]
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = [*dask, "worker", address, *local, "--no-nanny", "--nthreads", "1"]
    commands = [[*dask, "scheduler", *local, "--port", str(port)], worker, worker]
    cluster = [subprocess.Popen(c, cwd=tmp_path, stderr=subprocess.DEVNULL) for c in commands]
    try:
        command = [*COMMAND, "segment", ".", "-o", out, "-f", "audacity", "--scheduler", address]
        with subprocess.Popen(command, cwd=audio) as process:
            wait_for(lambda: len(listing(out)) >= 3)
            cluster[1].kill()
            assert len(listing(out)) < 30
            assert process.wait(120) == 0
        compared = run(
            "compare", SAMPLES, "-o", tmp_path / "report", "--with", "auto", "--scheduler", address
        )
    finally:
        for member in cluster:
            member.kill()
            member.wait()
    assert [vampbic.load(path).boundaries for path in out.glob("*.txt")] == 30 * [
        expected().boundaries
    ]
    assert compared.stdout.splitlines()[1].split()[:2] == ["auto", "1.000"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--sensitivity", "3"], "0 to 1"),
        (["--penalty", "1"], "auto has no parameter penalty"),
        (["-m", "nothing"], "choose from"),
        (["-f", "doc"], "choose from"),
        (["-f", "midi"], "without -o"),
        (["--preset", "nothing.json"], "not a usable preset"),
    ],
)
def test_wrong_usage_has_status_2(options, message):
    done = invoke("segment", SPEAKERS, *options)
    assert (done.returncode, message in done.stderr) == (2, True)


def test_options_reach_the_method():
    done = invoke(
        "segment",
        SPEAKERS,
        "-m",
        "growing",
        "--as-published",
        "--no-bidirectional",
        "--max-window",
        4,
    )
    result = vampbic.segment(
        SPEAKERS, method="growing", as_published=True, bidirectional=False, max_window=4
    )
    assert [float(line.split()[0]) for line in done.stdout.splitlines()[1:]] == result.boundaries


def test_convert_carries_corrections_to_the_next_editor(tmp_path):
    (tmp_path / "a.txt").write_text("0\t7,5\tZoë & co\n")
    assert run("convert", "a.txt", "a.svl", cwd=tmp_path).returncode == 1
    run("convert", "a.txt", "a.svl", "--audio", SPEAKERS, cwd=tmp_path)
    run("convert", "a.svl", "a.mid", cwd=tmp_path)
    assert list(vampbic.load(tmp_path / "a.mid")) == [vampbic.Segment(0, 7.5, "Zoë & co")]


@pytest.mark.parametrize("arguments", [["--help"], ["segment", "--help"], ["methods", "dcap"]])
def test_help_imports_nothing_heavy(arguments):
    done = run(*arguments, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"numpy", "av", "essentia", "numba", "matplotlib"}


@pytest.mark.slow
def test_the_first_run_says_that_it_compiles_and_the_second_does_not(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    first, second = (run("segment", SPEAKERS, env=environment) for _ in range(2))
    assert (first.stderr.count("Compiling"), second.stderr) == (1, "")
    assert first.stdout == second.stdout
