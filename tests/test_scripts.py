"""The host scripts work on the samples."""

import os
import re
import subprocess
import sys

import pytest

import vampbic
from support import ROOT, SAMPLES, needs

pytestmark = pytest.mark.slow


def script(name, *arguments, folder):
    command = [sys.executable, ROOT / "host_scripts" / name, *arguments]
    environment = os.environ | {"VAMP_PATH": str(folder)}
    done = subprocess.run(command, capture_output=True, text=True, cwd=folder, env=environment)
    assert done.returncode == 0, done.stderr
    return done.stdout


def table(printed):
    """The numbers of each row of the Markdown tables, by its first cell."""
    rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in printed.splitlines())
    return {
        r[0]: [float(c) for c in r[1:]] for r in rows if r and re.fullmatch(r"[\d.]+|nan", r[-1])
    }


def test_the_comparison_ranks_auto_above_the_peers(tmp_path):
    rows = table(script("compare_plugins.py", folder=tmp_path))
    assert rows["vampbic:auto:segments"][0] > max(
        rows["Essentia SBic"][0], rows["ruptures PELT"][0]
    )


def test_the_hard_cases_start_from_a_right_result(tmp_path):
    rows = table(script("hard_cases.py", folder=tmp_path))
    assert (rows["whole"], rows["40 dB quieter"]) == ([1, 1], [1, 1])


def test_the_papers_experiments_give_the_librarys_scores(tmp_path):
    rows = table(script("rerun_papers.py", folder=tmp_path))
    scores = [
        vampbic.evaluate(
            vampbic.load(path.with_suffix(".txt")), vampbic.segment(path, method="dcap")
        )
        for path in SAMPLES.glob("*.ogg")
    ]
    wanted = [100 * figure for figure in vampbic.weighted(scores).values()]
    assert rows["DCAP 41, scaled"] == pytest.approx(wanted, abs=0.06)
    assert rows["oracle, scaled"][2] >= rows["bidirectional, scaled"][2]


def test_the_evidence_script_scores_the_samples_with_and_without_each_piece(tmp_path):
    rows = table(script("evidence.py", folder=tmp_path))
    assert (rows["All"], len(rows)) == ([1], 6)
    printed = script("evidence.py", "--cross-validate", "threshold", folder=tmp_path)
    assert table(printed)["Cross-validated"] == [1]


def test_the_benchmark_runs_each_interface(tmp_path):
    needs("vamp-simple-host")
    printed = script("benchmark.py", "--seconds", "5", "--methods", "auto", folder=tmp_path)
    systems = [line.split(" | ")[1] for line in printed.splitlines()[2:]]
    assert systems == ["peer", "auto, library", "auto, command", "auto, plugin"]


def test_the_tapes_script_finds_the_samples_items(tmp_path):
    rows = table(script("tapes.py", folder=tmp_path))
    assert (rows["As they are"], len(rows)) == ([1, 1, 1], 6)


def test_the_naming_script_names_the_samples_speakers(tmp_path):
    named, wrong = table(script("naming.py", folder=tmp_path))["Examples in other rooms"]
    assert named > 80
    assert wrong < 5


def test_the_other_jobs_are_timed(tmp_path):
    needs("ffmpeg")
    printed = script("benchmark_jobs.py", "--seconds", "30", "--rows", "5", folder=tmp_path)
    jobs = {line.split(" | ")[1] for line in printed.splitlines()[2:]}
    assert {"FFmpeg", "split", "--by item", "--voices", "summary", "write eaf", "read eaf"} <= jobs
