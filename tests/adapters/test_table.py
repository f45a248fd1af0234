"""Label files as people save them."""

import pytest

import vampbic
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
    ],
)
def test_regions(tmp_path, name, text):
    assert load(tmp_path, name, text) == REGIONS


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
        ("Start;Dauer;Name\n0;12;A\n12;5;B\n", "line 3: it ends at 5"),
        ("0\t5\tA\n-1\t9\tB\n", "line 2: '-1' is not a time"),
        ("0\t5\tA\n0:75\t90\tB\n", "line 2: '0:75' is not a time"),
        ("0,5,12,5,A\n12,5,20,5,B\n", "line 1: are some commas decimal"),
        ("0.5,3,1,A\n9.5,12,2,B\n", "line 1: what are its three numbers"),
        ("start,end,label\n0,5,12,5,A\n", "line 2: more columns than the header"),
        ("1,5\n7,25\n", "line 1: are some commas decimal"),
        ("0.5;900.5;A\n900.5;1,200;B\n", "line 2: is the comma in 1,200"),
        ('0,5,"A\n5,9,B\n', "quotation mark"),
        ("start frame,end frame\n0,44100\n", "line 1: times must be in seconds"),
        ("Notes on the tape.\nIt hisses.\n", "found no times"),
        ("0\t5\tZoë\n".encode("latin-1"), "isn't UTF-8"),
        ("0\t5\tA\n".encode("utf-16"), "isn't UTF-8"),
    ],
)
def test_what_is_ambiguous_is_named(tmp_path, text, message):
    with pytest.raises(vampbic.LabelError, match=rf"a\.csv: .*{message}"):
        load(tmp_path, "a.csv", text)
