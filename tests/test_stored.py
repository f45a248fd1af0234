"""What release 0.1.0 stored still opens. The files in `stored/` were written by it."""

import json
import shutil
from pathlib import Path

import vampbic
from support import SPEAKERS, invoke

STORED = Path(__file__).with_name("stored")


def test_a_json_result_opens_whole():
    document, result = (
        json.loads((STORED / "result.json").read_text()),
        vampbic.load(STORED / "result.json"),
    )
    assert document["version"] == "0.1.0"
    assert [(p.start, p.end, p.label, p.confidence) for p in result] == [
        tuple(part.values()) for part in document["segments"]
    ]
    assert (result.method, result.parameters) == ("auto", document["parameters"])
    assert (result.sample_rate, list(result.curve.values)) == (16000, document["curve"]["values"])


def test_a_preset_gives_its_settings():
    preset = json.loads((STORED / "preset.json").read_text())
    used = json.loads(
        invoke("segment", SPEAKERS, "--preset", STORED / "preset.json", "-f", "json").stdout
    )
    assert used["method"] == preset["method"]
    assert preset["parameters"].items() <= used["parameters"].items()


def test_an_output_folder_is_resumed_and_its_corrections_are_known(tmp_path):
    out = shutil.copytree(STORED / "out", tmp_path / "out")
    command = ("segment", SPEAKERS, "-o", out, "-f", "audacity,midi")
    done = invoke(*command)
    assert (done.returncode, "1 already done" in done.stderr) == (0, True)
    assert done.stderr.count("--overwrite") == 1
    (out / "speakers.txt").write_text("0\t55\tEveryone\n")
    assert invoke(*command, "--overwrite").returncode == 0
    assert [part.label for part in vampbic.load(out / "speakers.mid")] == ["Everyone"]
