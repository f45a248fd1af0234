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


def test_without_the_bridge_install_says_what_is_missing(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "vampbic.plugin._bridge", None)
    with pytest.raises(VampbicError, match="C compiler"):
        install.install(tmp_path)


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
