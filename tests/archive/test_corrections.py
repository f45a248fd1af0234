"""What a rerun does with the files that it finds in its output folder."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
import soundfile

import vampbic
from support import COMMAND, RATE, SAMPLES, invoke, listing, speech
from vampbic import Annotation, Segment
from vampbic.adapters import svl
from vampbic.archive import record

FIX = Annotation((Segment(0, 7.5, "Ana Luz"), Segment(7.5, 12, "Zoë")))
RECORD = Path("out", record.NAME)


@pytest.fixture(autouse=True)
def segmented(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    soundfile.write("in/a.wav", speech()[: 12 * RATE], RATE)
    assert rerun().returncode == 0


def rerun(*options):
    return invoke("segment", "in", "-o", "out", *options)


def edit(name, labels=FIX):
    vampbic.save(labels, f"out/{name}", audio="in/a.wav", overwrite=True)
    return Path("out", name).read_bytes()


def labels(name):
    return [part.label for part in vampbic.load(f"out/{name}")]


def contents():
    return {name: Path("out", name).read_bytes() for name in listing(Path("out"))}


def restamp(change):
    entries = [json.loads(line) for line in RECORD.read_text().split("\n") if line]
    for entry in entries:
        change(entry["settings"])
    RECORD.write_text("\n".join(map(json.dumps, entries)))


def test_a_second_run_does_only_what_is_missing():
    os.unlink("out/a.svl")
    with RECORD.open("a") as file:
        file.write('\n{"format": 1, "res')
    os.utime("in/a.wav")
    written = os.stat("out/a.txt").st_mtime_ns
    assert "1 segmented" in rerun().stderr
    assert (os.stat("out/a.txt").st_mtime_ns, labels("a.svl")) == (written, labels("a.txt"))
    assert "1 already done" in rerun().stderr


@pytest.mark.parametrize("options", [[], ["--overwrite"], ["--overwrite", "--sensitivity", 1]])
@pytest.mark.parametrize("name", ["a.txt", "a.svl", "a.mid"])
def test_an_edited_file_is_kept_and_the_others_follow_it(name, options):
    edited = edit(name)
    done = rerun("-f", "csv,rttm", *options)
    assert (done.returncode, f"kept out/{name}" in done.stderr) == (0, True)
    assert contents()[name] == edited
    for other in ("a.txt", "a.svl", "a.mid", "a.csv"):
        assert vampbic.load(f"out/{other}").segments == FIX.segments
    assert Path("out/a.rttm").read_text().startswith("SPEAKER a 1 0.000 7.500 <NA> <NA> Ana_Luz")
    assert "0 segmented, 1 already done" in rerun(*options).stderr


def test_a_second_edit_is_followed_too():
    edit("a.txt")
    rerun()
    edit("a.txt", Annotation((Segment(0, 12, "All"),)))
    assert (rerun().returncode, labels("a.svl")) == (0, ["All"])


def test_edited_points_give_regions():
    rerun("-f", "points")
    Path("out/a.points.txt").write_text("5\t5\tZoë\n")
    rerun()
    assert list(vampbic.load("out/a.txt")) == [Segment(0, 5, "Speaker 1"), Segment(5, 12, "Zoë")]


@pytest.mark.parametrize("options", [[], ["--overwrite"]])
def test_two_edits_that_disagree_are_both_left_alone(options):
    edit("a.txt")
    edit("a.svl", Annotation((Segment(0, 12, "All"),)))
    before, done = contents(), rerun(*options)
    assert (done.returncode, contents()) == (1, before)
    assert "out/a.txt and out/a.svl were both edited, and disagree" in done.stderr


def test_two_edits_that_agree_as_far_as_their_formats_can():
    rerun("-f", "rttm,points")
    for name in ("a.txt", "a.rttm", "a.points.txt"):
        edit(name)
    assert (rerun().returncode, labels("a.mid")) == (0, ["Ana Luz", "Zoë"])


@pytest.mark.parametrize("text", ["", "\n", "0\tseven\tAna\n7\t9\tZoë\n"])
def test_an_empty_or_unreadable_file_is_kept_but_is_no_master(text):
    analysed = labels("a.txt")
    Path("out/a.txt").write_text(text)
    done = rerun("--overwrite", "-f", "audacity,svl,csv")
    assert (done.returncode, "out/a.txt: " in done.stderr) == (1, True)
    assert (contents()["a.txt"], labels("a.svl"), labels("a.csv")) == (
        text.encode(),
        *[analysed] * 2,
    )


def test_edited_chapters_are_kept_though_they_cannot_be_read():
    rerun("-f", "chapters")
    edited = edit("a.ffmeta")
    assert (rerun("-f", "chapters", "--overwrite").returncode, contents()["a.ffmeta"]) == (
        0,
        edited,
    )


def test_a_correction_of_other_audio_is_not_spread():
    edited = edit("a.txt")
    shutil.copy(SAMPLES / "singing.ogg", "in/a.wav")
    assert (rerun().returncode, rerun("--overwrite").returncode) == (1, 0)
    assert (contents()["a.txt"], len(labels("a.svl"))) == (edited, 9)


def test_the_last_copy_of_a_correction_is_backed_up():
    edit("a.txt")
    rerun()
    rebuilt = contents()["a.svl"]
    os.unlink("out/a.txt")
    assert (rerun().returncode, rerun("--overwrite").returncode) == (1, 0)
    assert contents()["a.svl.bak"] == rebuilt != contents()["a.svl"]


def test_an_edit_during_the_analysis_is_kept(monkeypatch):
    def segment_while_editing(*arguments, **options):
        edit("a.txt")
        return original(*arguments, **options)

    original = vampbic.pipeline.segment
    monkeypatch.setattr(vampbic.pipeline, "segment", segment_while_editing)
    assert "kept out/a.txt" in rerun("--overwrite").stderr
    assert labels("a.txt") == ["Ana Luz", "Zoë"]


def test_an_edit_is_known_from_a_folder_above():
    shutil.move("in", "tape")
    Path("in").mkdir()
    shutil.move("tape", "in")
    rerun()
    Path("out/tape/a.txt").write_text("0\t12\tMine\n")
    invoke("segment", "in/tape", "-o", "out/tape", "--overwrite")
    assert labels("tape/a.txt") == labels("tape/a.svl") == ["Mine"]


def test_someone_elses_file_is_replaced_only_when_asked_and_then_backed_up():
    for text, backup in (("a week of work", "a.csv.bak"), ("another week", "a.csv.2.bak")):
        RECORD.unlink()
        Path("out/a.csv").write_text(text)
        done = rerun("-f", "csv")
        assert (done.returncode, contents()["a.csv"]) == (1, text.encode())
        assert backup in rerun("-f", "csv", "--overwrite").stderr
        assert contents()[backup] == text.encode()
    assert contents()["a.csv.bak"] == b"a week of work"


def test_a_stale_result_is_reported_until_it_is_overwritten():
    before = contents()
    assert "other settings" in rerun("--shortest", 20).stderr
    shutil.copy(SAMPLES / "singing.ogg", "in/a.wav")
    done = rerun()
    assert (done.returncode, "other audio" in done.stderr, contents()) == (1, True, before)
    assert (rerun("--overwrite").returncode, len(labels("a.txt"))) == (0, 9)
    assert contents().keys() == before.keys()


@pytest.mark.parametrize(
    "change", [lambda s: s.update(version="0.0.9"), lambda s: s["parameters"].pop("shortest")]
)
def test_another_versions_results_are_skipped_with_one_line(change):
    restamp(change)
    before, done = contents(), rerun()
    assert (done.returncode, done.stderr.count("--overwrite"), contents()) == (0, 1, before)
    assert rerun("--shortest", 20).returncode == 1


def test_renamed_results_are_still_known():
    for name in ("in/a.wav", "out/a.txt", "out/a.svl", "out/a.mid"):
        os.rename(name, name.replace("a.", "b."))
    assert "1 already done, 0 failed" in rerun().stderr


def test_a_format_that_cannot_hold_the_result_costs_only_itself(monkeypatch):
    monkeypatch.setattr(svl, "LAST_FRAME", 1000)
    shutil.rmtree("out")
    done = rerun()
    assert (done.returncode, list(contents())) == (1, ["a.mid", "a.txt"])
    assert "out/a.svl wasn't written: Sonic Visualiser stops at" in done.stderr


def test_resuming_compares_each_result_with_only_its_own_audio(monkeypatch):
    """Equal results, as of clips that are one segment, must not be compared with one another."""
    for number in range(30):
        soundfile.write(f"in/{number}.wav", speech()[number : number + 4000], RATE)
    rerun("-f", "audacity", "-j", 1)
    compared, matches = [], record.Audio.matches
    monkeypatch.setattr(record.Audio, "matches", lambda a, b: compared.append(b) or matches(a, b))
    assert "31 already done" in rerun("-f", "audacity").stderr
    assert len(list(filter(None, compared))) < 2 * 31


@pytest.mark.slow
def test_two_runs_into_one_folder_both_succeed():
    for number in range(20):
        soundfile.write(f"in/{number}.wav", speech()[number * RATE : (number + 5) * RATE], RATE)
    runs = [subprocess.Popen([*COMMAND, "segment", "in", "-o", "out"]) for _ in range(2)]
    assert [run.wait() for run in runs] == [0, 0]
    assert ("21 already done" in rerun().stderr, len(contents())) == (True, 63)


def test_a_new_master_does_not_erase_the_last_copy_of_an_old_one():
    edit("a.txt")
    rerun()
    rebuilt = contents()["a.mid"]
    os.unlink("out/a.txt")
    edit("a.svl", Annotation((Segment(0, 12, "All"),)))
    assert (rerun().returncode, labels("a.mid"), contents()["a.mid.bak"]) == (0, ["All"], rebuilt)


def test_a_correction_follows_its_recording_when_a_namesake_arrives():
    edit("a.txt")
    soundfile.write("in/a.flac", speech()[: 3 * RATE], RATE)
    assert (rerun().returncode, labels("a.wav.txt")) == (0, ["Ana Luz", "Zoë"])
    assert len(labels("a.flac.txt")) == 1


def test_an_excerpts_edited_points_rebuild_the_same_excerpt():
    command = "segment", SAMPLES / "speakers.ogg", "-o", "part", "-f", "points,audacity"
    invoke(*command, "--start", 15, "--end", 48, "--sources", 3)
    before, points = vampbic.load("part/speakers.txt"), Path("part/speakers.points.txt")
    points.write_text(points.read_text().replace("Speaker 2", "Luc"))
    invoke(*command)
    rows = [(part.start, part.end, part.label) for part in vampbic.load("part/speakers.txt")]
    assert rows == [(p.start, p.end, p.label.replace("Speaker 2", "Luc")) for p in before]
