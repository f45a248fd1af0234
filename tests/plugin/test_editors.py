"""What `plugin check` says of an editor, and where the plugin goes."""

import os
import struct
import sys
from pathlib import Path

import pytest

from vampbic.plugin import editors, search_path

PYTHON = Path("/usr/bin/python3")
HEADERS = {
    "x86.exe": b"MZ".ljust(60) + struct.pack("<I", 64) + b"PE\0\0\x4c\x01",
    "x86-64.dll": b"MZ".ljust(60) + struct.pack("<I", 64) + b"PE\0\0\x64\x86",
    "arm.dylib": struct.pack("<2I", 0xFEEDFACF, 0x0100000C),
    "Intel.app/Contents/MacOS/Editor": struct.pack("<2I", 0xFEEDFACF, 0x01000007),
    "Both.app/Contents/MacOS/Editor": struct.pack(">3I16xI", 0xCAFEBABE, 2, 0x01000007, 0x0100000C),
    "script": b"#!/bin/sh\n",
}


@pytest.mark.parametrize(
    ("editor", "library", "advice"),
    [
        ("x86.exe", "x86-64.dll", "built for 32-bit x86, and the plugin for x86-64"),
        ("x86-64.dll", "x86-64.dll", None),
        ("Intel.app", "arm.dylib", "Install the editor's ARM64 version"),
        ("Both.app", "arm.dylib", None),
        ("script", "arm.dylib", None),
    ],
)
def test_an_editor_must_have_the_plugins_architecture(tmp_path, editor, library, advice):
    for name, header in HEADERS.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(header)
    found = editors.obstacle(tmp_path / editor, tmp_path / library, PYTHON)
    assert advice in found if advice else found is None


def test_this_python_has_one_architecture():
    assert len(editors.architectures(Path(sys.executable))) == 1


def test_a_flatpak_is_found_and_cannot_follow_a_link_into_usr(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    flatpak = tmp_path / ".local/share/flatpak/app/org.audacityteam.Audacity"
    flatpak.mkdir(parents=True)
    (tmp_path / "python").symlink_to(PYTHON)
    assert flatpak in editors.installed()
    assert "--managed-python" in editors.obstacle(flatpak, Path(), tmp_path / "python")
    assert editors.obstacle(flatpak, Path(), tmp_path / "own/python") is None


@pytest.mark.parametrize(
    ("listed", "chosen"),
    [("", "~/vamp"), ("/a /b", "/a"), ("/a ~/b ~/c", "~/b"), ("/a ~/b ~/vamp", "~/vamp")],
)
@pytest.mark.skipif(sys.platform != "linux", reason="names Linux's folders")
def test_the_plugin_goes_where_the_user_may_write(monkeypatch, listed, chosen):
    monkeypatch.setenv("VAMP_PATH", os.pathsep.join(map(os.path.expanduser, listed.split())))
    assert search_path.default_folder() == Path(chosen).expanduser()
