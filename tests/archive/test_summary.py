"""`summary`, and `convert` with names and folders."""

import csv

import pytest

import vampbic
from support import SPEAKERS, copies, expected, invoke, listing
from vampbic import Annotation, Segment

TEXT = "0\t10\tSpeaker 1\n10\t30\t02 Choir\n30\t35\tSpeaker 1\n33\t40\tSpeaker 1\n45\t50\t=Maria\n"


def test_totals_count_an_overlap_once(tmp_path):
    (tmp_path / "a.txt").write_text(TEXT)
    labels = vampbic.load(tmp_path / "a.txt")
    assert labels.totals() == {
        "Speaker 1": (3, 20, 0.4),
        "02 Choir": (1, 20, 0.4),
        "=Maria": (1, 5, 0.1),
    }
    assert list(labels.totals("kind")) == ["speech", "choir", "unknown"]
    printed = invoke("summary", tmp_path / "a.txt").stdout.splitlines()
    assert printed[2].split() == ["Speaker", "1", "3", "00:00:20.0", "40.0%"]


def test_points_last_until_the_next():
    points = Annotation((Segment(0, 0, "A"), Segment(4, 4, "B"), Segment(5, 5, "A")))
    assert points.totals() == {"A": (2, 4, 0.8), "B": (1, 1, 0.2)}


def test_a_catalogue_reads_each_recording_once_and_its_edited_file_first(tmp_path):
    out = tmp_path / "out"
    invoke(
        "segment", copies(tmp_path / "in", "a.ogg", "b/c.ogg"), "-o", out, "-f", "audacity,srt,html"
    )
    (out / "a.srt").write_text("1\n00:00:01,000 --> 00:00:03,000\n=Maria\n")
    (out / "broken.txt").write_text("1\tx\ty\n3\t2\n")
    done = invoke("summary", out, "--csv")
    rows = list(csv.DictReader(done.stdout.splitlines()))
    assert [row["file"] for row in rows] == [str(out / "a.srt")] * 2 + [str(out / "b/c.txt")] * 4
    assert list(rows[0].values())[1:] == ["source", "'=Maria", "1", "2.0", "1.0"]
    assert float(rows[-1]["seconds"]) == pytest.approx(expected().duration, abs=0.001)
    assert (done.returncode, "broken.txt" in done.stderr) == (1, True)
    kinds = vampbic.summary(out).kinds()
    assert sum(total.share for total in kinds.values()) == pytest.approx(1)


def test_renaming_changes_all_of_a_source_and_keeps_its_kind(tmp_path):
    vampbic.save(expected(), tmp_path / "a.txt")
    swap = ("--rename", "Speaker 1=Speaker 2", "--rename", "Speaker 2 = Zoë=Z")
    assert invoke("convert", tmp_path / "a.txt", tmp_path / "b.csv", *swap).returncode == 0
    renamed = vampbic.load(tmp_path / "b.csv")
    assert [part.label for part in renamed][:4] == ["Speaker 2", "Zoë=Z", "Speaker 2", "Speaker 3"]
    assert renamed[1].kind == "speech"
    done = invoke("convert", tmp_path / "a.txt", tmp_path / "c.csv", "--rename", "Speaker 9=X")
    assert (done.returncode, "there are Speaker 1, Speaker 2" in done.stderr) == (2, True)
    assert not (tmp_path / "c.csv").exists()


def test_a_folder_is_converted_with_its_recordings(tmp_path):
    audio = copies(tmp_path / "audio", "a.ogg", "x/b.ogg")
    for name in ("a.txt", "a.mid", "x/b.csv"):
        vampbic.save(expected(), tmp_path / "labels" / name)
    (tmp_path / "labels" / "c.txt").write_text("0\t1\tOther\n")
    options = ("-f", "svl", "--audio", audio, "--rename", "Speaker 1=Maria")
    done = invoke("convert", tmp_path / "labels", tmp_path / "out", *options)
    assert listing(tmp_path / "out") == ["a.svl", "x/b.svl"]
    assert vampbic.load(tmp_path / "out" / "x" / "b.svl")[0].label == "Maria"
    assert (done.returncode, "no recording of this name" in done.stderr) == (1, True)


@pytest.mark.parametrize("form", ["textgrid", "eaf", "vtt", "srt", "cue"])
def test_an_edit_in_another_tools_format_is_the_master(tmp_path, form):
    command = ("segment", SPEAKERS, "-o", tmp_path, "-f", f"audacity,{form}")
    invoke(*command)
    (path,) = (path for path in tmp_path.glob("speakers.*") if path.suffix != ".txt")
    path.write_bytes(path.read_bytes().replace(b"Speaker 2", b"Maria"))
    assert invoke(*command).returncode == 0
    assert [part.label for part in vampbic.load(tmp_path / "speakers.txt")][:2] == [
        "Speaker 1",
        "Maria",
    ]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("summary nope", "No such file"),
        ("summary a.chapters.json", "written, but not read"),
        ("convert . all.TextGrid", "give a folder"),
        ("convert a.txt b.txt --rename =Maria=", "no segment is labelled"),
        ("convert a.txt b.txt --rename Maria=", "OLD=NEW"),
    ],
)
def test_a_slip_is_named(tmp_path, monkeypatch, command, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text(TEXT)
    invoke("convert", "a.txt", "a.chapters.json")
    done = invoke(*command.split())
    assert (done.returncode > 0, cause in done.stderr) == (True, True)
    assert listing(tmp_path) == ["a.chapters.json", "a.txt"]
