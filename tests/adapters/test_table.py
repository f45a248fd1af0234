"""Label files as people save them."""

import pytest

import vampbic
from support import invoke
from vampbic import Segment

REGIONS = [Segment(0, 12.5, "Ana"), Segment(12.5, 75.25, "Zoë, solo")]
POINTS = [Segment(12.5, 12.5), Segment(75.25, 75.25)]


def load(tmp_path, name, text):
    (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return list(vampbic.load(tmp_path / name))


@pytest.mark.parametrize("name", ["a.txt", "a.CSV"])
@pytest.mark.parametrize(
    "text",
    [
        "\ufeff0\t12.5\tAna\r\n12.5\t75.25\tZoë, solo\r\n",
        "0\t12.5\tAna\r12.5\t75.25\tZoë, solo",
        "0,000\t12,500\tAna\n12,500\t75,250\tZoë, solo\n",
        "0\t12.5\tAna\n\\\t100.0\t4000.0\n12.5\t75.25\tZoë, solo\n\\\t-1\t-1\n",
        "\n12.5\t75.25\tZoë, solo \n\n\t\t\n 0\t12.5\tAna\t\n",
        "Tape 3, side A\n\nStart\tEnd\tLabel\n0\t12.5\tAna\n12.5\t75.25\tZoë, solo\n",
        "Start (s);End (s);Who\n0;12,5;Ana\n12,5;75,25;Zoë, solo\n;;\n",
        "# tape 3\n# start;end;label\n0;12,5;Ana\0\n# side B\n12,5;75,25;Zoë, solo\n",
        "Start;Ende;Name\n0;12,5;Ana\n12,5;75,25;Zoë, solo\n",
        "sep=;\n0;12,5;Ana\n12,5;75,25;Zoë, solo\n",
        '0:00.0,0:12.5,Ana\n00:00:12.5,1:15.25,"Zoë, solo"\n',
        '"0","12,5","Ana"\n"12,5","75,25","Zoë, solo"\n',
        '"0"\t"12.5"\t"Ana"\n"12.5"\t"75.25"\t"Zoë, solo"\n',
        'speaker,duration,start\nAna,12.5,0\n"Zoë, solo",62.75,12.5\n',
        'start_ms,end_ms,name\n0,12500,Ana\n12500,75250,"Zoë, solo"\n',
        '0.000000000,1,12.500000000,Ana\n12.500000000,2,62.750000000,"Zoë, solo"\n',
        'TIME,VALUE,DURATION,LABEL\n0,1,12.5,Ana\n12.5,2,62.75,"Zoë, solo"\n',
        '0,12.5,12.5,Ana\n12.5,75.25,62.75,"Zoë, solo"\n',
        "0  12.5 Ana\n12.5 75.25 Zoë, solo\n",
        "0,0 12,5 Ana\n12,5 75,25 Zoë, solo\n",
        *("0\t12.5\tAna\r\n12.5\t75.25\tZoë, solo".encode(code) for code in ("utf-16", "cp1252")),
        "\ufeffstart;end;label\n0;12,5;Ana\n12,5;75,25;Zoë, solo".encode("utf-16-be"),
        "labels\tstart\tstop\nAna\t0.0\t12.5\nZoë, solo\t12.5\t75.25\n",
        "class\tonset\toffset\nAna\t0.0\t12.5\nZoë, solo\t12.5\t75.25\n",
        "0.000\t12.500\t\tAna\n12.500\t75.250\t\tZoë, solo\n",
        "Selection\tView\tChannel\tBegin File\tBegin Time (s)\tEnd Time (s)\tLow Freq (Hz)\tBird\n"
        "1\tWaveform 1\t1\ta.wav\t0\t12.5\t90.5\tAna\n"
        "1\tSpectrogram 1\t1\ta.wav\t0\t12.5\t90.5\tAna\n"
        "2\tSpectrogram 1\t1\ta.wav\t12.5\t75.25\t90.5\tZoë, solo\n",
        '0.000000000\t12.500000000\t1\t"Ana"\n12.500000000\t75.250000000\t2\t"Zoë, solo"\n',
        '0.000000000,12.500000000,1,"Ana"\n12.500000000,62.750000000,2,"Zoë, solo"\n'
        '75.250000000,0.000000000,1,"end"\n',
        "0,12.5,Ana\n12.5,75.25,Zoë, solo\n",
        "Side A, 1984\n00:00 - 00:12.5 Ana\n00:12.5 – 01:15.25: Zoë, solo\n",
        "[0:00-0:12.5] Ana\n- 0:12.5 to 1:15.25\tZoë, solo\n",
        'start,end,spk_id\n0,12.5,Ana\n12.5,75.25,"Zoë, solo"\n',
        "[0:00] - [0:12.5] Ana\n[0:12.5] - [1:15.25] Zoë, solo\n",
        "-2 -0.5 end\n0 12.5 Ana\n12.5 75.25 Zoë, solo\n",
        "start duration label\n0 12.5 Ana\n12.5 62.75 Zoë, solo\n",
    ],
)
def test_regions(tmp_path, name, text):
    assert [part for part in load(tmp_path, name, text) if part.label != "end"] == REGIONS


@pytest.mark.parametrize(
    "text",
    [
        "12.5\n75.25\n",
        "time\n12.5\n1:15.25",
        "12.5\t12.5\t\n75.25\t75.25",
        "12.500000000,\n75.250000000,\n",
    ],
)
def test_points(tmp_path, text):
    assert load(tmp_path, "a.txt", text) == POINTS


@pytest.mark.parametrize(
    "text",
    [
        "0:07 Guest one\n1:15 2 guests, 1984\n",
        "Chapters\n\n1. 0:07 - Guest one\n2. 0:01:15 - 2 guests, 1984\n",
        "(00:07) Guest one\r\n[01:15] 2 guests, 1984\r\n",
        "0:07\tGuest one\n1:15\t2 guests, 1984\n",
        '7.000000000,0.5,Guest one\n75.000000000,0.5,"2 guests, 1984"\n',
        '7.000000000,120.482,Guest one\n75.000000000,118.901,"2 guests, 1984"\n',
        'TIME,VALUE,LABEL\n7,120,Guest one\n75,118,"2 guests, 1984"\n',
        'time,bpm,part\n7,120,Guest one\n75,118,"2 guests, 1984"\n',
    ],
)
def test_labelled_points(tmp_path, text):
    wanted = [Segment(7, 7, "Guest one"), Segment(75, 75, "2 guests, 1984")]
    assert load(tmp_path, "a.txt", text) == wanted


def test_a_tempo_is_a_label_and_no_end(tmp_path):
    found = load(tmp_path, "a.csv", "10.120000000,120.482\n18.840000000,118.901\n")
    assert found == [Segment(10.12, 10.12, "120.482"), Segment(18.84, 18.84, "118.901")]


def test_a_label_before_the_start_moves_there_with_a_warning(tmp_path):
    found = load(tmp_path, "a.txt", "-0.5\t-0.5\tCue\n-0.25\t7\tB\n")
    assert found == [Segment(0, 0, "Cue"), Segment(0, 7, "B")]
    assert "'Cue' at -0.5 s" in invoke("convert", tmp_path / "a.txt", tmp_path / "b.csv").stderr


def test_text_beside_the_label_stands_in_for_it_or_is_mentioned(tmp_path):
    found = load(tmp_path, "a.csv", "start,end,speaker,notes\n0,5,Ana,hoarse\n5,9,,applause\n")
    assert [part.label for part in found] == ["Ana", "applause"]
    assert "under 'notes' was not read" in vampbic.load(tmp_path / "a.csv").warnings[0]


def test_a_number_is_an_end_for_audacity_and_a_label_for_sonic_visualiser(tmp_path):
    assert load(tmp_path, "a.txt", "14\t42\n") == [Segment(14, 42)]
    numbered = load(tmp_path, "a.csv", "0.500000000,1\n1.250000000,2\n")
    assert numbered == [Segment(0.5, 0.5, "1"), Segment(1.25, 1.25, "2")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0\t5\tA\n9\t2\tB\n", "line 2: it ends at 2, before its start"),
        ("O.5\t5\tA\n5\t9\tB\n", "line 1: 'O.5' is not a time"),
        ("0\t5\tA\n5\tnan\tB\n", "line 2: 'nan' is not a time"),
        ("0,5.5,A\n#VALUE!,9,B\n", "line 2: '#VALUE!' is not a time"),
        ("Start;Dauer;Name\n0;12;A\n12;5;B\n", "is 'Dauer' an end, a duration"),
        ("0\t5\tA\n0:75\t90\tB\n", "line 2: '0:75' is not a time"),
        ("0,5,12,5,A\n12,5,20,5,B\n", "line 1: are some commas decimal"),
        ("0.5,3,1,A\n9.5,12,2,B\n", "line 1: what are its three numbers"),
        ("start,end,label\n0,5,12,5,A\n", "line 2: more columns than the header"),
        ("1,5\n7,25\n", "line 1: are some commas decimal"),
        ("0.5;900.5;A\n900.5;1,200;B\n", "line 2: is the comma in 1,200"),
        ('0,5,"A\n5,9,B\n', "quotation mark"),
        ("start frame,end frame\n0,44100\n", "line 1: times must be in seconds"),
        ("Notes on the tape.\nIt hisses.\n", "found no times"),
        ("FRAME,LABEL\n120000,B\n", "line 1: times must be in seconds"),
        ("120000,B\n243200,A\n", "look like samples"),
        ("10.12,120.482\n18.84,118.901\n", "a value such as a tempo.*header row"),
        ("10.120000000,120.482\n", "a value such as a tempo"),
        ("1.000000000,2,B\n8.000000000,9,C\n", "a value such as a tempo"),
        ('1.000000000,2.000000000,"B"\n8.000000000,9.000000000,"C"\n', "an end or a duration"),
        ("time,speed\n10,120\n18,118\n", "is 'speed' an end, a duration or a value"),
        ("1,0:00,Intro\n2,0:07,Guest\n", "number the rows"),
        ("music\tx\t0\t7.5\n7.5\t9\tB\n", "line 1: 'music' is not a time"),
        ("O:00 Intro\n0:07 Guest\n", "line 1: it doesn't start with a time"),
        ("0:00 Intro\nGuest one\n0:15 Guest two\n", "line 2: it doesn't start with a time"),
        ("0 Intro\n7 1984 revisited\n", "line 2: is 1984 the end"),
        ("0.5 120.0\n10.2 121.5\n", "a value such as a tempo"),
        ("0.500\t1\n1.000\t2\n1.500\t3\n", "a value such as a tempo"),
        ("0.000 2.612 quiet\n2.612\t10.0\tverse\n", "line 1: .* is not a time"),
        ("1. Intro (0:00)\n2. Song (3:20)\n", "must start with its time"),
        ("1\tIntro\t0:00\n2\tSong\t3:20\n", "number the rows"),
        ("0:00 Intro\n1:07 3:16 and its meaning\n", "line 2: is 3:16 the end"),
        ("start\tend\ttext\n0\t7000\tHello\n", "seconds or milliseconds"),
        ("12,5 Ana\n75,25 Zoë\n", "are some commas decimal"),
    ],
)
def test_what_is_ambiguous_is_named(tmp_path, text, message):
    with pytest.raises(vampbic.LabelError, match=rf"a\.csv: .*{message}"):
        load(tmp_path, "a.csv", text)


def test_a_label_may_start_like_a_comment(tmp_path):
    assert load(tmp_path, "a.csv", "label,start,end\n#intro,0,5\n") == [Segment(0, 5, "#intro")]
