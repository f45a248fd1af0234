import os
import shutil
import sys

import pytest

from support import run
from vampbic import METHODS, VampbicError
from vampbic.plugin import check, install

pytestmark = pytest.mark.slow


@pytest.fixture
def copy(plugin_folder, tmp_path):
    return shutil.copytree(plugin_folder, tmp_path / "vamp")


def test_check_runs_the_plugin(plugin_folder):
    done = run("plugin", "check", "--dir", plugin_folder)
    assert (done.returncode, "offers: auto, " in done.stdout) == (0, True)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [(sys.executable, "/moved/python", "has moved"), ("Sensitivity", "Eagerness", "out of date")],
)
def test_check_explains_a_failure(copy, old, new, message):
    path = copy / "vampbic.plugins"
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))
    done = run("plugin", "check", "--dir", copy)
    assert (done.returncode, message in done.stderr) == (1, True)


def test_uninstall_removes_only_its_own_files(copy):
    (copy / "vampbic-notes.txt").touch()
    run("plugin", "uninstall", "--dir", copy)
    assert [path.name for path in copy.iterdir()] == ["vampbic-notes.txt"]
    assert "isn't installed" in run("plugin", "check", "--dir", copy).stderr


def test_check_says_when_the_editor_could_not_load_it(plugin_folder, tmp_path):
    (tmp_path / "editor").write_bytes(b"\x7fELF".ljust(18, b"\1") + b"\3\0")
    done = run("plugin", "check", "--dir", plugin_folder, "--editor", tmp_path / "editor")
    assert (done.returncode, "is built for 32-bit x86" in done.stderr) == (1, True)
    assert "only if VAMP_PATH names it" in done.stderr


def test_check_notices_a_decoder_that_is_broken(plugin_folder, tmp_path):
    (tmp_path / "av.py").write_text("raise ImportError('FFmpeg is broken')")
    broken = os.environ | {"PYTHONPATH": str(tmp_path)}
    done = run("plugin", "check", "--dir", plugin_folder, env=broken)
    assert (done.returncode, "can't read audio files" in done.stderr) == (1, True)


def test_the_worker_has_the_packages_that_its_installer_had(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", ["/where/it/was/run", str(tmp_path), *sys.path])
    monkeypatch.setattr(install, "METHODS", {"auto": METHODS["auto"]})
    (tmp_path / "soxr.py").write_text("raise ImportError('the installer saw me first')")
    install.install(tmp_path / "vamp")
    assert b"/where/it/was/run" not in (tmp_path / "vamp" / "vampbic.plugins").read_bytes()
    with pytest.raises(VampbicError, match="the installer saw me first"):
        check._through_the_plugin(tmp_path / "vamp")
