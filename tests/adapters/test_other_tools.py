"""The formats of linguists', editors' and podcasters' tools, against those tools' own readers."""

import csv
import json
import subprocess
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import vampbic
from support import SPEAKERS, expected, needs
from vampbic import Annotation, LabelError, Segment
from vampbic.adapters import parse, render

AWKWARD = ['<b> & "c"', "item [1]", "Zoë; 合唱, 2", "42", "a --> b", "{\\an8}x", "C:\\new", "! no"]
AWKWARD += ["00:00:01.000 --> 00:00:02.000", "NOTE", "&amp;", "xmin = 3"]
# As they are after being dragged about: late, with a gap, an overlap, a nested one and a twin.
DRAGGED = Annotation(
    (
        Segment(0.5, 7.25, 'Zoë "Z" <1> & co'),
        Segment(7.2, 15, "合唱"),
        Segment(9, 10, "aside"),
        Segment(9, 12, "twin"),
        Segment(16, 20, "last"),
    ),
    source=SPEAKERS,
)

times = st.integers(0, 36_000_000).map(lambda ms: ms / 1000)
texts = st.sampled_from(AWKWARD) | st.text(
    st.characters(categories=["L", "N", "P", "S"]), min_size=1
)
regions = st.builds(
    lambda a, b, text: Segment(a, round(a + b + 0.001, 3), text), times, times, texts
)


def rows(annotation):
    return sorted((round(p.start, 3), round(p.end, 3), p.label) for p in annotation)


def saved(path, annotation=DRAGGED):
    vampbic.save(annotation, path)
    return path


@pytest.mark.parametrize("form", ["textgrid", "eaf", "vtt", "srt"])
@given(st.lists(regions, max_size=6))
def test_any_regions_come_back(form, parts):
    assert rows(parse(render(Annotation(tuple(parts)), form), form)) == rows(parts)


@pytest.mark.parametrize("form", ["textgrid", "eaf", "vtt", "srt", "cue"])
@pytest.mark.parametrize("saved_as", ["utf-16", "utf-8-sig", "windows-1252", "crlf"])
def test_a_file_reads_the_same_however_it_was_saved(form, saved_as):
    labels = Annotation((Segment(0, 2, "Zoë"), Segment(2, 4, "Åsa")))
    text = render(labels, form).decode().replace("\r\n", "\n")
    text = text.replace(
        "UTF-8", {"utf-16": "UTF-16", "windows-1252": saved_as}.get(saved_as, "UTF-8")
    )
    data = text.replace("\n", "\r\n").encode() if saved_as == "crlf" else text.encode(saved_as)
    assert rows(parse(data, form)) == rows(labels)


@pytest.mark.parametrize("form", ["textgrid", "eaf", "vtt", "srt", "cue"])
@given(st.data())
def test_a_damaged_file_is_read_or_refused_but_never_crashes(form, data):
    whole = render(DRAGGED, form)
    at, length = data.draw(st.integers(0, len(whole))), data.draw(st.integers(0, 30))
    try:
        found = parse(whole[:at] + data.draw(st.binary(max_size=4)) + whole[at + length :], form)
    except LabelError as error:
        assert str(error)
    else:
        assert all(0 <= part.start <= part.end for part in found)


def praat(script, folder):
    needs("praat")
    (folder / "script.praat").write_text(script)
    command = ["praat", "--run", "--no-pref-files", "--utf8", folder / "script.praat"]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_praat_reads_ours_and_we_read_praats(tmp_path):
    saved(tmp_path / "a.TextGrid", Annotation((*DRAGGED, Segment(3, 3, "mark"))))
    listed = praat(
        'Read from file: "a.TextGrid"\nSave as text file: "long.TextGrid"\n'
        'Save as short text file: "short.TextGrid"\nSave as binary file: "binary.TextGrid"\n'
        'List: "no", 3, "yes", "no"',
        tmp_path,
    )
    cells = [line.split("\t") for line in listed.splitlines()[1:]]
    wanted = rows([*DRAGGED, Segment(3, 3, "mark")])
    assert sorted((float(start), float(end), text) for start, _, text, end in cells) == wanted
    assert {tier for _, tier, *_ in cells} == {"Segments", "Segments 2", "Segments 3", "Points"}
    assert (tmp_path / "long.TextGrid").read_bytes().startswith(b"\xfe\xff")  # UTF-16.
    for name in ("long", "short"):
        back = vampbic.load(tmp_path / f"{name}.TextGrid")
        assert (rows(back), back.warnings) == (wanted, ())
    with pytest.raises(LabelError, match="Save as text file"):
        vampbic.load(tmp_path / "binary.TextGrid")


def test_a_textgrid_of_bare_boundaries_keeps_them_and_a_cut_one_is_refused():
    bare = Annotation((Segment(0, 1e-5), Segment(1e-5, 2), Segment(2, 3)))
    data = render(bare, "textgrid")
    assert parse(data, "textgrid").segments == bare.segments
    with pytest.raises(LabelError, match="cut off"):
        parse(data[:-40], "textgrid")


def test_pympi_reads_ours_with_its_link_and_we_read_pympis(tmp_path):
    from pympi import Eaf

    (tmp_path / "a b.wav").symlink_to(SPEAKERS)
    vampbic.save(DRAGGED, tmp_path / "labels" / "a.eaf", audio=tmp_path / "a b.wav")
    read = Eaf(tmp_path / "labels" / "a.eaf")
    found = [each for tier in read.tiers for each in read.get_annotation_data_for_tier(tier)]
    assert sorted((a / 1000, b / 1000, text) for a, b, text in found) == rows(DRAGGED)
    (media,) = read.media_descriptors
    assert media["MEDIA_URL"] == f"file://{tmp_path}/a b.wav"
    assert media["RELATIVE_MEDIA_URL"] == "../a b.wav"

    theirs = Eaf()
    theirs.add_linked_file("a.wav", time_origin=500)
    theirs.add_tier("turns", part="Maria")
    theirs.add_annotation("turns", 1000, 2000)
    theirs.add_annotation("default", 3000, 4000, "Song")
    theirs.add_linguistic_type("gloss", "Symbolic_Association", timealignable=False)
    theirs.add_tier("gloss", "gloss", parent="default")
    theirs.add_ref_annotation("gloss", "default", 3500, "a note")
    theirs.to_file(tmp_path / "b.eaf")
    back = vampbic.load(tmp_path / "b.eaf")
    assert rows(back) == [(1.5, 2.5, "Maria"), (3.5, 4.5, "Song")]
    assert back.warnings == ("the tiers default, turns were read together",)


def test_a_result_is_one_tier_and_needs_no_audio_for_elan(tmp_path):
    from pympi import Eaf

    read = Eaf(saved(tmp_path / "a.eaf", Annotation(expected().segments)))
    assert (list(read.tiers), read.media_descriptors) == (["Segments"], [])
    assert b"size = 1 \nitem []" in render(expected(), "textgrid")


@pytest.mark.parametrize("suffix", ["vtt", "srt"])
def test_ffmpeg_reads_the_subtitles_and_we_read_ffmpegs(tmp_path, suffix):
    needs("ffmpeg")
    ours, theirs = (
        saved(tmp_path / f"a.{suffix}"),
        tmp_path / f"b.{'srt' if suffix == 'vtt' else 'vtt'}",
    )
    subprocess.run(["ffmpeg", "-v", "error", "-copyts", "-i", ours, theirs], check=True)
    back = [(a, b, text.replace("\u2060", "")) for a, b, text in rows(vampbic.load(theirs))]
    # FFmpeg escapes nothing in WebVTT, so the first label's brackets don't survive there.
    assert back[1:] == rows(DRAGGED)[1:]
    assert back[0][:2] == (0.5, 7.25)


def test_a_voice_tag_names_the_speaker():
    assert b"\n<v Speaker 1>Speaker 1</v>\n" in render(expected(), "vtt")
    transcript = (
        b"WEBVTT\n\nNOTE hi\n\nid\n00:01.000 --> 00:02.000 align:start\n<v.loud Ana>Hello\n"
    )
    assert rows(parse(transcript, "vtt")) == [(1, 2, "Ana")]


@pytest.mark.parametrize("edited", [b"<v Maria>Speaker 1<", b"<v Speaker 1>Maria<"])
def test_a_correction_of_either_the_voice_or_the_text_counts(edited):
    data = render(expected(), "vtt").replace(b"<v Speaker 1>Speaker 1<", edited)
    assert parse(data, "vtt")[0].label == "Maria"


def test_sloppy_subtitles_are_read_and_a_broken_cue_is_refused():
    sloppy = "00:00:01,000 --> 00:00:02,5\n<i>One</i>\n \n7\n00:00:03.000-->00:00:04,000\n\n"
    assert rows(parse(sloppy.encode(), "srt")) == [(1, 2.5, "One"), (3, 4, "")]
    with pytest.raises(LabelError, match="line 5"):
        parse(sloppy.replace("04,", "0x,").encode(), "srt")


def test_cuetools_reads_the_cue_sheet(tmp_path):
    needs("cuebreakpoints", "cueprint")
    sheet = saved(tmp_path / "a.cue")
    listed = subprocess.check_output(["cueprint", "-d", "", "-t", "%t\\n", sheet], text=True)
    assert listed.splitlines() == [part.label.replace('"', "”") for part in DRAGGED]
    breaks = subprocess.check_output(["cuebreakpoints", sheet], text=True).split()
    assert breaks == ["0:07.15", "0:09.00", "0:09.01", "0:16.00"]


def test_a_cue_sheet_has_silence_as_a_pregap_and_at_most_99_tracks():
    parts = (Segment(0, 60, "01 Choir"), Segment(60, 62, "silence"), Segment(62, 99, "02 Solo"))
    data = render(Annotation(parts, source=SPEAKERS), "cue")
    assert data.startswith(b'FILE "speakers.ogg" WAVE')
    assert b"INDEX 00 01:00:00\r\n    INDEX 01 01:02:00" in data
    assert parse(data, "cue").segments == parts[::2]
    assert parse(data.split(b"REM")[0], "cue")[-1] == Segment(62, 62, "02 Solo")
    with pytest.raises(vampbic.OutputError, match="99 tracks"):
        render(Annotation(tuple(Segment(n, n + 1) for n in range(100))), "cue")


def test_reapers_list_has_regions_and_markers(tmp_path):
    path = saved(tmp_path / "a.reaper.csv", Annotation((DRAGGED[0], Segment(3700, 3700, "a,\nb"))))
    assert list(csv.reader(path.read_text().splitlines())) == [
        ["#", "Name", "Start", "End", "Length"],
        ["R1", DRAGGED[0].label, "00:00:00.500", "00:00:07.250", "00:00:06.750"],
        ["M1", "a, b", "01:01:40.000", "", ""],
    ]


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_jams_validates(tmp_path):
    import jams

    for number, labels in enumerate((DRAGGED, expected(), Annotation(()))):
        read = jams.load(
            str(saved(tmp_path / f"{number}.jams", labels)), validate=True, strict=True
        )
        found = read.search(namespace="segment_open")[0]
        assert rows(Segment(o.time, o.time + o.duration, o.value) for o in found) == rows(labels)


def test_podcast_chapters_rise_and_never_overlap(tmp_path):
    labels = Annotation((*DRAGGED, Segment(20, 25, "silence")))
    document = json.loads(saved(tmp_path / "a.chapters.json", labels).read_text())
    chapters = document["chapters"]
    assert document["version"] == "1.2.0"
    assert [each["title"] for each in chapters[1:]] == ["合唱", "aside / twin", "last"]
    assert all(a["startTime"] < a["endTime"] <= b["startTime"] for a, b in pairwise(chapters))


def test_an_older_result_with_such_a_name_still_opens(tmp_path):
    vampbic.save(expected(), tmp_path / "a.chapters.json", format="json")
    assert vampbic.load(tmp_path / "a.chapters.json") == expected()
