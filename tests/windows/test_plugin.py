"""The DLL, in the Windows build of the vamp module."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

import vampbic
from support import SPEAKERS, invoke, run, wait_for
from vampbic.errors import OutputError
from vampbic.plugin import descriptors, install

# It runs the plugin twice, and each time stops on the way, so that a test can step in.
HOST = """
import json, os, sys, soundfile, vampyhost
samples, rate = soundfile.read(sys.argv[1], dtype="float32")
plugin = vampyhost.load_plugin("vampbic:auto", rate, vampyhost.ADAPT_NONE)
plugin.initialise(1, 1024, 1024)
for _ in range(2):
    for at in range(0, len(samples), 1024):
        block = [*samples[at : at + 1024].tolist(), *[0] * (at + 1024 - len(samples))]
        plugin.process_block([block], vampyhost.frame_to_realtime(at, rate))
        if at == 102400:
            print("running", os.getpid(), flush=True)
            sys.stdin.readline()
    found = plugin.get_remaining_features()[0]
    print(json.dumps([[float(f["timestamp"]), f["label"]] for f in found]), flush=True)
    plugin.reset()
"""


FIRST_LABEL = """
import numpy, vamp
print(next(vamp.process_audio(numpy.ones(1 << 21), 16000, "vampbic:auto"))["label"])
"""
EDITOR = """
import vampyhost
plugin = vampyhost.load_plugin("vampbic:auto", 8000, 0)
input("loaded\\n")
"""


@pytest.fixture
def host(host_environment, plugin_folder, tmp_path):
    """The vamp module can't search a folder that has accents in its name."""
    environment = host_environment | {
        "VAMP_PATH": str(shutil.copytree(plugin_folder, tmp_path / "v"))
    }

    def start():
        command = [sys.executable, "-E", "-c", HOST, SPEAKERS]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        started.append(psutil.Popen(command, env=environment, **pipes))
        pid = started[-1].stdout.readline().removeprefix("running")
        return started[-1], psutil.Process(int(pid))  # A launcher, and the host that it started.

    started = []
    yield start
    for process in started:
        process.communicate(timeout=120)


def results(host):
    lines = host.communicate(timeout=120)[0].splitlines()
    assert host.returncode == 0
    return [json.loads(line) for line in lines if not line.startswith("running")]


def label_of(worker, plugin_folder, folder):
    """The first label that a host gets, with this command for a worker."""
    shutil.copy(plugin_folder / "vampbic.dll", folder)
    described = descriptors.descriptor_file([vampbic.METHODS["auto"]], descriptors.Launcher(worker))
    (folder / "vampbic.plugins").write_bytes(described)
    environment = os.environ | {"VAMP_PATH": str(folder)}
    return subprocess.check_output([sys.executable, "-c", FIRST_LABEL], env=environment, text=True)


def is_the_commands(found):
    rows = [line.split("\t") for line in run("segment", SPEAKERS).stdout.splitlines()]
    return found == [[pytest.approx(float(start), abs=1e-4), label] for start, _, label in rows]


def test_it_gives_the_commands_result_twice(host):
    first, second = results(host()[0])
    assert first == second
    assert is_the_commands(first)


def test_it_runs_from_a_folder_with_accents(plugin_folder):
    assert "works" in run("plugin", "check", "--dir", plugin_folder).stdout


def test_the_worker_has_no_window(plugin_folder, tmp_path):
    code = (
        "import ctypes, os; kernel = ctypes.windll.kernel32;"
        "text = b'window %d' % kernel.GetConsoleWindow();"
        "os.write(1, b'E' + len(text).to_bytes(4, 'little') + text)"
    )
    assert "window 0" in label_of([sys.executable, "-I", "-c", code], plugin_folder, tmp_path)


def test_a_killed_worker_gives_an_error_and_the_next_run_works(host):
    launcher, process = host()
    for worker in process.children():
        worker.kill()
    ((_, error),), second = results(launcher)
    assert error.startswith("vampbic error: the worker died")
    assert is_the_commands(second)


def test_a_killed_host_leaves_no_worker(host):
    _, process = host()
    left = process.children(recursive=True)
    assert left
    for worker in left:
        worker.suspend()  # So that it can't notice, and leave by itself.
    process.kill()
    wait_for(lambda: not any(psutil.pid_exists(worker.pid) for worker in left), 20)


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        (None, "can't start"),
        ("import os, time; os.write(1, b'R' + bytes(4)); time.sleep(99)", "stopped responding"),
        (
            "import os, sys; text = sys.argv[1].encode();"
            "os.write(1, b'E' + len(text).to_bytes(4, 'little') + text)",
            'a "b\\" \\\\c\\',
        ),
    ],
    ids=["missing", "hangs", "quotes"],
)
def test_a_failing_worker_gives_its_reason_as_a_label(plugin_folder, tmp_path, code, reason):
    command = [sys.executable, "-I", "-c", code, reason] if code else ["C:\\moved\\python.exe"]
    assert reason in label_of(command, plugin_folder, tmp_path)


def test_it_goes_where_hosts_look_and_can_be_installed_again_while_loaded(tmp_path, monkeypatch):
    monkeypatch.delenv("VAMP_PATH", raising=False)
    folder = Path(os.environ["PROGRAMFILES"], "Vamp Plugins")
    if (folder / "vampbic.dll").exists():
        pytest.skip("the plugin is really installed here")
    try:
        assert str(folder) in run("plugin", "install").stdout
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen([sys.executable, "-c", EDITOR], **pipes) as editor:
            assert b"loaded" in editor.stdout.readline()
            assert run("plugin", "install").returncode == 0
            assert "works" in run("plugin", "check").stdout
            editor.communicate(b"\n")
    finally:
        run("plugin", "uninstall")
    assert not (folder / "vampbic.dll").exists()


def test_a_folder_that_needs_an_administrator_says_what_to_run(monkeypatch):
    def refuse(path, overwrite):
        raise OutputError(f"can't write {path}: Access is denied")

    monkeypatch.delenv("VAMP_PATH", raising=False)
    monkeypatch.setattr(install, "check_writable", refuse)
    lines = invoke("plugin", "install").stderr.splitlines()
    folder = Path(os.environ["PROGRAMFILES"], "Vamp Plugins")
    assert f'    "{sys.executable}" -m vampbic plugin install --dir "{folder}"' in lines
    assert f'    setx VAMP_PATH "{Path.home() / "Vamp Plugins"};{folder}"' in lines
