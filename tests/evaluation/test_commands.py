"""`evaluate`, `compare` and `tune`, with real third-party plugins."""

import bz2
import csv
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
import vamp

import vampbic
from support import RATE, SAMPLES, SPEAKERS, invoke, needs, run, sdk_headers, speech
from vampbic.audio.decoding import read_blocks
from vampbic.evaluation.references import read_corpus
from vampbic.evaluation.tuning import Sweep
from vampbic.plugin.client import run_plugin

NASTY = "=a <img src=x onerror=alert(1)> & é"

# Its one plugin asks for trouble in `process`; built with -DAT_LOAD, it does so when loaded.
BAD_PLUGIN = """
#include <stdlib.h>
#include <unistd.h>
#include <vamp/vamp.h>
static VampOutputDescriptor out = {"onsets", "Onsets", "", "", 1, .sampleType = 2};
static void *make(const VampPluginDescriptor *d, float r) { return &out; }
static unsigned one() { return 1; }
static unsigned size() { return 1024; }
static void nothing() {}
static VampOutputDescriptor *output() { return &out; }
static VampFeatureList *process() { TROUBLE; }
static VampPluginDescriptor plugin = {2, "bad", "Bad", "", "", 1, "", 0, 0, 0, 0, 0, make, nothing,
    (void *)one, nothing, 0, 0, one, nothing, size, size, one, one, one, output, nothing, process,
    process, nothing};
const VampPluginDescriptor *vampGetPluginDescriptor(unsigned version, unsigned index) {
#ifdef AT_LOAD
    abort();
#endif
    return index ? 0 : &plugin;
}
"""


@pytest.fixture
def folder(tmp_path):
    audio = tmp_path / "audio"
    (audio / "deep").mkdir(parents=True)
    for name, place in (("speakers", f"deep/{NASTY}"), ("singing", "singing")):
        for suffix in (".ogg", ".txt"):
            shutil.copy(SAMPLES / f"{name}{suffix}", audio / f"{place}{suffix}")
    return audio


def table(folder):
    return {row["system"]: row for row in csv.DictReader((folder / "comparison.csv").open())}


@pytest.mark.slow
def test_evaluate_reports_every_file_without_a_partner(tmp_path, folder):
    run("segment", folder, "-o", tmp_path / "found", "-f", "svl,midi")
    (folder / "lonely.txt").write_text("0\t1\ta\n")
    (tmp_path / "found" / "stray.csv").write_text("0,1,a\n")
    done = run("evaluate", folder, tmp_path / "found", "--json")
    assert done.returncode == 1
    assert json.loads(done.stdout)["pooled"]["hits"] == 15
    assert "lonely.txt: no estimate" in done.stderr
    assert "stray.csv: no reference" in done.stderr


def test_our_host_agrees_with_the_vamp_module(monkeypatch):
    monkeypatch.setenv("VAMP_PATH", "")
    monkeypatch.delenv("VAMP_PATH")
    needs("vamp-simple-host")
    key = "vamp-example-plugins:percussiononsets"
    ours = run_plugin(read_blocks(SPEAKERS), f"{key}:onsets", {"sensitivity": 70})
    theirs = vamp.collect(speech().copy(), RATE, key, "onsets", {"sensitivity": 70})["list"]
    assert len(theirs) > 20
    assert [p.start for p in ours] == pytest.approx([max(0, float(f["timestamp"])) for f in theirs])


@pytest.mark.slow
def test_compare_finds_plugins_and_a_bad_one_costs_only_its_row(tmp_path, folder):
    needs("cc", "ardour", "vamp-simple-host")
    (tmp_path / "bad.c").write_text(BAD_PLUGIN)
    headers = sdk_headers()
    kinds = {"crash": ["-DTROUBLE=abort()"], "hang": ["-DTROUBLE=for(;;)pause()"]}
    for name, flags in (kinds | {"broken": ["-DTROUBLE=", "-DAT_LOAD"]}).items():
        build = ["cc", "-w", "-std=gnu11", "-shared", "-fPIC", f"-I{headers}", *flags, "bad.c"]
        subprocess.run([*build, "-o", f"{name}.so"], cwd=tmp_path, check=True)
    path = [tmp_path, *Path("/usr/lib").glob("*/vamp")]
    environment = os.environ | {"VAMP_PATH": os.pathsep.join(map(str, path))}
    out = tmp_path / "out"
    done = run("compare", folder, "-o", out, "--timeout", 20, env=environment)

    rows = table(out)
    assert done.returncode == 1
    assert {name for name, row in rows.items() if row["failed"] != "0"} == {
        "crash:bad:onsets",
        "hang:bad:onsets",
    }
    assert "broken.so was passed over" in done.stderr
    assert next(iter(rows)) == "auto"
    assert rows["auto"]["f"] == "1.0"
    for name in ("qm-onsetdetector", "aubioonset"):
        row = rows[f"libardourvampplugins:{name}:onsets"]
        assert 0 < float(row["f_low"]) <= float(row["f"]) <= float(row["f_high"])
        assert float(row["f"]) < 0.5
    assert "vamp-example-plugins:percussiononsets:onsets" in rows
    assert f"Reference for {folder / 'singing.ogg'}: {folder / 'singing.txt'}" in done.stderr

    document = ElementTree.fromstring(bz2.decompress((out / "singing.sv").read_bytes()))
    layers = {layer.get("name") for layer in document.iter("layer")}
    assert layers == {"Audio", "Time", "Reference", *rows} - {"crash:bad:onsets", "hang:bad:onsets"}


@pytest.mark.slow
def test_names_and_labels_stay_text_in_a_browser(tmp_path, folder):
    needs("chromium")
    (folder / "singing.txt").write_text("0\t9\t</title><script>alert(1)</script>\n")
    vampbic.compare(folder, tmp_path / "out", systems=["auto"])
    quiet = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    flags = [*quiet.split(), "--disable-component-update", "--disable-sync"]
    flags += ["--no-sandbox"] * (os.geteuid() == 0) + [f"--user-data-dir={tmp_path / 'browser'}"]
    page = (tmp_path / "out" / "report.html").as_uri()
    dom = subprocess.run(
        ["chromium", *flags, "--dump-dom", page], capture_output=True, text=True, timeout=120
    ).stdout
    assert "=a &lt;img src=x onerror=alert(1)&gt; &amp; é" in dom
    assert "<img" not in dom
    assert dom.count("<script") == 1  # The player's.
    assert ">&lt;/title&gt;&lt;script&gt;alert(1)&lt;/script&gt;</button>" in dom


@pytest.mark.slow
def test_our_own_results_are_no_references_until_edited(tmp_path, folder):
    for labels in folder.rglob("*.txt"):
        labels.unlink()
    run("segment", folder, "-o", folder)
    arguments = (
        "compare",
        folder,
        "-o",
        tmp_path / "out",
        "--with",
        "auto",
        "--with",
        "auto,shortest=1",
    )
    done = run(*arguments)
    assert "own unedited result" in done.stderr
    assert table(tmp_path / "out")["auto"]["agreement"] == "1.0"
    assert run("tune", folder, "-o", tmp_path / "preset.json").returncode == 1

    result = tmp_path / "out" / "results" / "auto" / "singing.json"
    written = result.stat().st_mtime_ns
    (folder / "singing.txt").write_text(
        (folder / "singing.txt").read_text().replace("Singer 1", "Soprano")
    )
    assert run(*arguments).returncode == 0
    assert table(tmp_path / "out")["auto"]["f"] == "1.0"
    assert result.stat().st_mtime_ns == written


def test_compare_does_not_replace_someones_document(tmp_path, folder):
    (tmp_path / "singing.sv").write_text("mine")
    done = run("compare", folder, "-o", tmp_path, "--with", "auto")
    assert (done.returncode, (tmp_path / "singing.sv").read_text()) == (1, "mine")


@pytest.mark.slow
def test_tune_saves_a_preset_that_gives_its_score(tmp_path, folder):
    done = run("tune", folder, "-m", "sequential", "--try", "stages=1,2", cwd=tmp_path)
    best = next(line for line in done.stdout.splitlines() if line.startswith("best,")).split()[-3]
    run("segment", folder, "--preset", "vampbic-preset.json", "-o", "found", cwd=tmp_path)
    scored = json.loads(run("evaluate", folder, tmp_path / "found", "--json").stdout)
    assert scored["pooled"]["f"] == pytest.approx(float(best), abs=0.001)
    assert "cross-validated" in done.stdout


def test_cross_validation_never_sees_the_file_that_it_scores():
    good, bad = vampbic.Score(hits=4), vampbic.Score(misses=4)
    sweep = Sweep(None, [0, 1], {"a": [good, bad], "b": [bad, good]})
    assert (sweep.cross_validated.f, sweep.oracle.f) == (0, 1)
    assert sweep.pooled(sweep.best).f == pytest.approx(2 / 3)


@pytest.mark.parametrize("edited", ["svl", "mid", "rttm"])
def test_the_edited_file_is_the_reference(tmp_path, edited):
    shutil.copy(SPEAKERS, tmp_path)
    truth, found = tmp_path / "truth", tmp_path / "found"
    for out in (truth, found):
        invoke("segment", tmp_path / "speakers.ogg", "-o", out, "-f", "audacity,svl,midi,rttm")
    fix = vampbic.Annotation((vampbic.Segment(0, 22, "X"), vampbic.Segment(22, 55, "Y")))
    vampbic.save(fix, truth / f"speakers.{edited}", audio=SPEAKERS, overwrite=True)
    scored = json.loads(invoke("evaluate", truth, found, "--json").stdout)
    assert (scored["pooled"]["hits"], scored["pooled"]["misses"]) == (0, 1)
    assert (
        f"speakers.{edited} was edited"
        in invoke("evaluate", *(folder / "speakers.txt" for folder in (truth, found))).stderr
    )
    invoke("segment", tmp_path / "speakers.ogg", "-o", truth)  # Rebuilds the .txt.
    assert [*read_corpus(tmp_path, truth).reference_files.values()] == [
        truth / f"speakers.{edited}"
    ]


@pytest.mark.slow
def test_compare_runs_a_plugin_again_once_it_is_upgraded(tmp_path, folder, monkeypatch):
    needs("vamp-simple-host")
    library = Path(shutil.copy(next(Path("/usr/lib").glob("**/vamp-example-plugins.so")), tmp_path))
    monkeypatch.setenv("VAMP_PATH", str(tmp_path))

    def written():
        system = "vamp-example-plugins:percussiononsets"
        assert not vampbic.compare(folder, tmp_path / "out", systems=[system]).failures
        results = sorted((tmp_path / "out" / "results").glob("*/singing.json"))
        return [path.stat().st_mtime_ns for path in results]

    first = written()
    library.write_bytes(library.read_bytes() + b"a new build")
    ours, theirs = written()
    assert (ours == first[0], theirs > first[1]) == (True, True)


@pytest.mark.slow
def test_tune_works_offline_without_the_model(tmp_path, folder):
    offline = os.environ | {"HF_HUB_CACHE": str(tmp_path / "hub"), "HF_HUB_OFFLINE": "1"}
    done = run("tune", folder, "--try", "sensitivity=0.5", cwd=tmp_path, env=offline)
    assert (done.returncode, "conversation was passed over" in done.stderr) == (0, True)


def test_only_other_plugins_need_vamphost(tmp_path, folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "vampyhost", None)
    notes = []
    assert all(":" not in name for name in vampbic.installed_systems(notes.append))
    assert "needs the package vamphost" in notes[-1]
    with pytest.raises(vampbic.VampbicError, match="needs the package vamphost"):
        vampbic.compare(folder, tmp_path / "out", systems=["library:plugin"])


def test_subtitles_beside_a_video_are_no_reference_unless_they_are_names(tmp_path):
    for name, texts in (("film", "Hello. Who? Me. Oh."), ("talk", "Ana Zoë Ana Zoë")):
        shutil.copy(SPEAKERS, tmp_path / f"{name}.ogg")
        parts = (vampbic.Segment(n, n + 1, text) for n, text in enumerate(texts.split()))
        vampbic.save(vampbic.Annotation(tuple(parts)), tmp_path / f"{name}.srt")
    assert [path.stem for path in read_corpus(tmp_path).references] == ["talk"]
    assert len(read_corpus(tmp_path, tmp_path).references) == 2
