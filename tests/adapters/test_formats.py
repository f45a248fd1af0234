import bz2
import csv
import json
import re
import subprocess
from dataclasses import replace
from itertools import pairwise
from xml.etree import ElementTree

import mido
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.image import imread

import vampbic
from support import SPEAKERS, encode, expected, invoke, needs
from vampbic import Annotation, Segment
from vampbic.adapters import FORMATS, parse, render
from vampbic.adapters.colours import colours

READABLE = ["txt", "svl", "sv", "mid", "csv", "json", "rttm"]
AWKWARD = ['<b> & "c"', "=1+1", "'=x", "Zoë; 合唱, 2", "42", '"quoted', "# one", "", "\\"]
AWKWARD += ["7.5", "1;2;3", "0:07 x", '"both"', "start"]

times = st.integers(0, 36_000_000).map(lambda ms: ms / 1000)
texts = st.sampled_from(AWKWARD) | st.text(st.characters(categories=["L", "N", "P", "S"]))
segments = st.builds(lambda a, b, label: Segment(min(a, b), max(a, b), label), times, times, texts)


def annotation(*parts):
    return Annotation(tuple(parts), 48000, SPEAKERS)


@pytest.mark.parametrize("suffix", READABLE)
@given(st.lists(segments, max_size=6, unique_by=lambda part: part.start))
def test_any_labels_come_back(tmp_path_factory, suffix, parts):
    path = tmp_path_factory.getbasetemp() / f"round.{suffix}"
    parts = [part for part in parts if part.duration or suffix != "rttm"]
    vampbic.save(annotation(*parts), path, overwrite=True)
    parts, back = sorted(parts, key=lambda part: part.start), vampbic.load(path)
    assert [p.label for p in back] == [
        p.label.replace(" ", "_") if suffix == "rttm" else p.label for p in parts
    ]
    assert [t for p in back for t in (p.start, p.end)] == pytest.approx(
        [t for p in parts for t in (p.start, p.end)], abs=0.0006
    )


def test_json_keeps_everything(tmp_path):
    vampbic.save(expected(), tmp_path / "a.json")
    assert vampbic.load(tmp_path / "a.json") == expected()
    assert json.loads((tmp_path / "a.json").read_text())["version"] == vampbic.__version__


def test_json_of_format_1_opens(tmp_path):
    (tmp_path / "a.json").write_text(
        '{"format": 1, "version": "0.1.0", "source": null, "sample_rate": 8000, "duration": 2.0,'
        '"method": "auto", "parameters": {"sources": 0}, "curve": {"start": 0, "step": 0.1,'
        '"values": [1.5]}, "segments": [{"start": 0, "end": 2, "label": "A", "confidence": null}]}'
    )
    curve = vampbic.Curve(0, 0.1, (1.5,))
    whole = vampbic.Segmentation((Segment(0, 2, "A"),), 8000, None, "auto", {"sources": 0}, curve)
    assert vampbic.load(tmp_path / "a.json") == whole


def test_points_are_the_boundaries(tmp_path):
    vampbic.save(expected(), tmp_path / "a.points.txt")
    rows = [line.split("\t") for line in (tmp_path / "a.points.txt").read_text().splitlines()]
    assert [float(a) for a, b, _ in rows if a == b] == expected().boundaries


def test_a_line_break_or_tab_makes_no_stray_audacity_line(tmp_path):
    vampbic.save(annotation(Segment(1, 2, "a\nb\tc")), tmp_path / "a.txt")
    assert (tmp_path / "a.txt").read_text() == "1.000000\t2.000000\ta b c\n"


def test_svl_counts_whole_frames_of_the_audios_rate(tmp_path, wav):
    vampbic.save(expected(), tmp_path / "a.svl", audio=wav(44100))
    root = ElementTree.parse(tmp_path / "a.svl").getroot()
    assert [layer.get("type") for layer in root.iter("layer")] == [
        "regions",
        "timeinstants",
        "timevalues",
    ]
    regions = root.find("data/dataset").findall("point")
    assert [int(p.get("frame")) for p in regions] == [round(p.start * 44100) for p in expected()]
    assert [p.get("value") for p in regions] == list("01021201")


def test_svl_refuses_to_guess_a_rate_or_to_lose_late_marks(tmp_path):
    with pytest.raises(vampbic.OutputError, match="--audio"):
        vampbic.save(Annotation((Segment(0, 1),)), tmp_path / "a.svl")
    with pytest.raises(vampbic.OutputError, match=r"12\.4 hours"):
        vampbic.save(annotation(Segment(0, 13 * 3600)), tmp_path / "a.svl")
    assert not list(tmp_path.iterdir())


def test_midi_is_what_ardour_takes(tmp_path):
    vampbic.save(expected(), tmp_path / "a.mid")
    file, time, markers = mido.MidiFile(tmp_path / "a.mid"), 0, []
    for message in file:
        time += message.time
        markers += [time] * (message.type == "marker")
    assert markers == pytest.approx([part.start for part in expected()], abs=0.001)
    assert file.type == 0
    assert [m.tempo for m in file if m.type == "set_tempo"] == [500_000]
    assert sum(m.type == "note_on" for m in file) == len(expected())


def test_another_programs_markers_follow_its_tempo_map(tmp_path):
    track = [
        mido.MetaMessage("marker", text="verse", time=480),
        mido.MetaMessage("set_tempo", tempo=1_000_000),
        mido.MetaMessage("marker", text="chorus", time=960),
    ]
    mido.MidiFile(ticks_per_beat=480, tracks=[mido.MidiTrack(track)]).save(tmp_path / "a.mid")
    assert list(vampbic.load(tmp_path / "a.mid")) == [
        Segment(0.5, 0.5, "verse"),
        Segment(2.5, 2.5, "chorus"),
    ]


def test_a_formula_stays_text_in_csv(tmp_path):
    vampbic.save(annotation(Segment(0, 1, "=cmd()"), Segment(1, 2, "-2")), tmp_path / "a.csv")
    rows = csv.DictReader((tmp_path / "a.csv").read_text().splitlines())
    assert [row["label"] for row in rows] == ["'=cmd()", "'-2"]


def test_ffmpeg_reads_the_chapters(tmp_path):
    needs("ffprobe")
    parts = [Segment(0, 7.5, "a=b; #1"), Segment(7.5, 20, "c\\"), Segment(20, 50, "Zoë\n[CHAPTER]")]
    vampbic.save(Annotation(tuple(parts)), tmp_path / "a.ffmeta")
    encode(tmp_path / "a.mka", "-i", tmp_path / "a.ffmeta", "-map_chapters", 1, "-c", "copy")
    probe = ["ffprobe", "-v", "error", "-show_chapters", "-of", "json", tmp_path / "a.mka"]
    chapters = json.loads(subprocess.check_output(probe))["chapters"]
    read = [
        Segment(float(c["start_time"]), float(c["end_time"]), c["tags"]["title"].strip())
        for c in chapters
    ]
    assert read == parts


def test_the_picture_shows_each_labels_colour(tmp_path):
    result = replace(
        expected(), segments=(*expected()[:-1], replace(expected()[-1], label="$\\x$"))
    )
    vampbic.save(result, tmp_path / "a.png")
    pixels = (imread(tmp_path / "a.png")[..., :3] * 255).round().astype("uint8").reshape(-1, 3)
    shown = {"#" + bytes(pixel).hex() for pixel in pixels[::7]}
    assert {colours(result)[part.label] for part in result} <= shown


@pytest.mark.parametrize("name", FORMATS)
def test_nothing_is_replaced_unasked(tmp_path, name):
    (tmp_path / "a").write_text("a week of work")
    with pytest.raises(vampbic.OutputError, match="exists"):
        vampbic.save(annotation(), tmp_path / "a", format=name)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["a week of work"]


def test_label_files_past_the_limit_are_refused(tmp_path):
    with (tmp_path / "a.txt").open("wb") as file:
        file.truncate(1 << 32)
    (tmp_path / "a.sv").write_bytes(bz2.compress(bytes(65 << 20)))
    for name in ("a.txt", "a.sv"):
        with pytest.raises(vampbic.LabelError, match="limit of 64 MB"):
            vampbic.load(tmp_path / name)


@pytest.mark.parametrize("suffix", READABLE)
@given(
    st.lists(st.tuples(st.integers(0, 900), st.integers(0, 9), st.binary(max_size=5)), max_size=4)
)
def test_a_damaged_file_gives_labels_or_a_label_error(tmp_path_factory, suffix, edits):
    path = tmp_path_factory.getbasetemp() / f"damaged.{suffix}"
    vampbic.save(annotation(*expected()), path, overwrite=True)
    data = bytearray(path.read_bytes())
    for at, length, new in edits:
        data[at % len(data) : at % len(data) + length] = new
    path.write_bytes(data)
    try:
        assert all(0 <= part.start <= part.end for part in vampbic.load(path))
    except vampbic.LabelError as error:
        assert path.name in str(error)


@given(st.lists(st.text('0125.,;\n" aé#', max_size=8).map(str.strip), min_size=1, max_size=4))
def test_our_csv_comes_back_whatever_its_labels_look_like(labels):
    written = annotation(*(Segment(n, n + 1, label) for n, label in enumerate(labels)))
    assert parse(render(written, "csv"), "csv").segments == written.segments


def test_numpys_numbers_go_into_json(tmp_path):
    result = vampbic.segment(np.ones(16000), sample_rate=np.int64(16000))
    vampbic.save(
        replace(result, segments=(Segment(np.int64(0), np.float32(1)),)), tmp_path / "a.json"
    )
    back = vampbic.load(tmp_path / "a.json")
    assert (back.sample_rate, back.segments) == (16000, (Segment(0, 1),))


def midi_file(division, chunks=b""):
    track = b"\x87\x40\xff\x06\x05T\xe9nor\x00\xff\x2f\x00"  # A Latin-1 marker at tick 960.
    return b"MThd\0\0\0\6\0\0\0\1" + division + chunks + b"MTrk\0\0\0\x0e" + track + chunks


@pytest.mark.parametrize(
    ("data", "time"),
    [
        (midi_file(b"\x01\xe0", b"XFIH\0\0\0\3abc"), 1.0),
        (midi_file(b"\xe7\x28"), 0.96),  # 25 frames a second, of 40 ticks.
        (midi_file(b"\xe3\x20"), 1.001),  # 29.97, of 32.
    ],
)
def test_other_programs_midi(data, time):
    assert list(parse(data, "midi")) == [Segment(time, time, "Ténor")]


@pytest.mark.parametrize(
    ("recording", "speakers", "ending"),
    [
        ("my show", ["x", "y"], "<NA> <NA>"),
        ("show 2 2019", ["Speaker 1", "Speaker 2"], "<NA> <NA>"),
        ("show", ["Speaker 0", "Speaker 1"], "<NA>"),
        ("show", ["Ana de la Cruz", "7"], "0.9 <NA>"),
        ("show", ["x", "y"], "1 <NA>"),
        ("show", ["x", "y"], ""),
    ],
)
def test_spaces_in_rttm_names(recording, speakers, ending):
    rows = zip(("2.5 1", "7 3.0"), speakers, strict=True)
    text = "".join(f"SPEAKER {recording} 1 {t} <NA> <NA> {who} {ending}\n" for t, who in rows)
    found = parse(text.encode(), "rttm")
    assert list(found) == [Segment(2.5, 3.5, speakers[0]), Segment(7, 10, speakers[1])]
    assert found.name == recording


def test_rttm_keeps_its_recordings_name(tmp_path):
    row = "SPEAKER ES2004a 1 0.370 1.390 <NA> <NA> Ana <NA> <NA>\n"
    (tmp_path / "a.rttm").write_text(row)
    for old, new in pairwise(["a.rttm", "b.json", "c.rttm", "tape.txt", "d.rttm"]):
        invoke("convert", tmp_path / old, tmp_path / new)
    assert (tmp_path / "c.rttm").read_text() == row
    assert (tmp_path / "d.rttm").read_text() == row.replace("ES2004a", "tape")


def test_a_point_lasts_until_the_next_where_a_format_has_no_points(tmp_path):
    marks = Annotation((Segment(0, 0, "a"), Segment(7, 7, "b")))
    for name in ("a.rttm", "a.ffmeta"):
        with pytest.raises(vampbic.OutputError, match="--audio"):
            vampbic.save(marks, tmp_path / name)
        vampbic.save(marks, tmp_path / name, audio=SPEAKERS)
    assert list(vampbic.load(tmp_path / "a.rttm")) == [Segment(0, 7, "a"), Segment(7, 55.131, "b")]
    assert re.findall(r"END=(\d+)", (tmp_path / "a.ffmeta").read_text()) == ["7000", "55131"]


def test_the_last_chapter_reaches_the_end():
    assert b"END=55131" in render(annotation(Segment(0, 7, "a"), Segment(7, 20, "b")), "chapters")


def test_a_name_that_is_not_utf_8_goes_into_every_format(tmp_path):
    encode(tmp_path / "caf\udce9.wav", "-t", 3)
    assert (
        invoke("segment", tmp_path, "-o", tmp_path / "out", "-f", ",".join(FORMATS)).returncode == 0
    )
    assert len(list((tmp_path / "out").glob("caf*"))) == len(FORMATS)


def test_csv_keeps_the_kind_in_its_last_column():
    data = render(expected(), "csv")
    assert data.splitlines()[:2] == [
        b"start,end,label,confidence,kind",
        b"0.0,7.48,Speaker 1,,speech",
    ]
    back = parse(data, "csv")
    assert (back.segments[:-1], back[-1].kind, back.warnings) == (expected()[:-1], "speech", ())
