import shutil
import sys

import pytest

from support import run
from vampbic import VampbicError
from vampbic.plugin import install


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
