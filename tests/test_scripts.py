"""The host scripts work on the samples, and the docs' example runs."""

import os
import re
import subprocess
import sys

import pytest

from support import ROOT, SAMPLES, needs


def script(name, *arguments, folder):
    command = [sys.executable, ROOT / "host_scripts" / name, *arguments]
    environment = os.environ | {"VAMP_PATH": str(folder)}
    done = subprocess.run(command, capture_output=True, text=True, cwd=folder, env=environment)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize(
    ("name", "row"),
    [
        ("compare_plugins.py", "| vampbic:auto:segments | 1.00 |"),
        ("hard_cases.py", "| whole | 1.00 | 1.00 |"),
        ("rerun_papers.py", "| DCAP 41, scaled |"),
    ],
)
def test_a_script_needs_no_arguments(tmp_path, name, row):
    assert row in script(name, folder=tmp_path)


def test_the_benchmark_runs_each_interface(tmp_path):
    needs("vamp-simple-host")
    printed = script("benchmark.py", "--seconds", "5", "--methods", "auto", folder=tmp_path)
    systems = [line.split(" | ")[1] for line in printed.splitlines()[2:]]
    assert systems == ["peer", "auto, library", "auto, command", "auto, plugin"]


def test_the_librarys_example(tmp_path):
    (tmp_path / "sample_audio").symlink_to(SAMPLES)
    code = re.search(r"```python\n(.*?)```", (ROOT / "docs" / "api.md").read_text(), re.DOTALL)[1]
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path).endswith(b"\n1.0\n")
