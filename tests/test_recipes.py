"""Each recipe's commands, as the manual has them, give its user what they wanted."""

import csv
import json
import re
import shlex
from pathlib import Path

import av
import pympi
import pytest
import soundfile

import vampbic
from support import ROOT, SAMPLES, invoke, listing

SECTIONS = re.split(r"(?m)^## (.*)\n", (ROOT / "docs" / "recipes.md").read_text())[1:]
RECIPES = dict(zip(SECTIONS[::2], SECTIONS[1::2], strict=True))


@pytest.fixture(autouse=True)
def beside_the_samples(tmp_path, monkeypatch):
    (tmp_path / "sample_audio").symlink_to(SAMPLES)
    monkeypatch.chdir(tmp_path)


def blocks(user, language="sh"):
    return re.findall(rf"```{language}\n(.*?)```", RECIPES[user], re.DOTALL)


def follow(*steps):
    """Runs the commands of shell blocks in this process, and gives what they print."""
    printed = ""
    for line in "".join(steps).replace("\\\n", " ").splitlines():
        command, _, target = line.partition(" > ")
        program, *arguments = shlex.split(command)
        done = invoke(*arguments)
        assert (program, done.returncode) == ("vampbic", 0), done.stderr
        if target:
            Path(target).write_text(done.stdout)
        else:
            printed += done.stdout
    return printed


def labels(path):
    return [part.label for part in vampbic.load(path)]


def starts(path):
    """To within the pause that the samples have between two turns."""
    return pytest.approx([part.start for part in vampbic.load(path)], abs=0.25)


def seconds(folder):
    return [soundfile.info(clip).duration for clip in sorted(Path(folder).iterdir())]


def test_every_recipe_has_a_test():
    for user in RECIPES:
        name = f"test_the_{user.lower().replace(' ', '_')}_"
        assert any(test.startswith(name) for test in globals())


def test_the_ethnomusicologist_has_named_turns_totals_and_one_singers_clips():
    printed = follow(*blocks("Ethnomusicologist"))
    assert blocks("Ethnomusicologist", "text")[0] in printed

    truth = vampbic.load(SAMPLES / "singing.txt")
    truth = truth.renamed({"high solo": "Amina", "low solo": "Bakary", "choir": "Choir 1"})
    names = [part.label for part in truth]
    assert labels("song/singing.TextGrid") == names
    elan = pympi.Elan.Eaf("song/singing.eaf")
    turns = sorted(elan.get_annotation_data_for_tier("Segments"))
    assert [name for _, _, name in turns] == names
    assert [start / 1000 for start, _, _ in turns] == starts(SAMPLES / "singing.txt")
    assert Path("song", elan.media_descriptors[0]["RELATIVE_MEDIA_URL"]).is_file()
    page = Path("song/singing.html").read_text()
    assert "Bakary" in page and "Singer" not in page and "../sample_audio/singing.ogg" in page

    assert listing(Path("clips")) == [f"singing/0{n} Amina.ogg" for n in (1, 5, 8)]
    hers = [part.duration for part in truth if part.label == "Amina"]
    assert seconds("clips/singing") == pytest.approx(hers, abs=0.3)


def test_the_archivist_has_tracks_sheets_and_a_catalogue_as_corrected():
    find, cut = blocks("Archivist")
    follow(find)
    edited = Path("labels/speech_and_music.txt")
    edge = edited.read_text().split("\t")[1]
    edited.write_text(edited.read_text().replace(edge, "9.0").replace("01 Music", "Morning Coffee"))
    follow(cut)

    titles = ["01 Morning Coffee", "02 Speech", "03 Music", "04 Speech"]
    assert listing(Path("tracks")) == [
        "singing/01 Solo.ogg",
        "speakers/01 Speech.ogg",
        *(f"speech_and_music/{title}.ogg" for title in titles),
    ]
    lengths = seconds("tracks/speech_and_music")
    assert lengths[0] == pytest.approx(9, abs=0.05)
    assert lengths[1:] == pytest.approx([16.8, 11.2, 16.5], abs=0.3)
    with av.open("tracks/speech_and_music/01 Morning Coffee.ogg") as clip:
        tags = {name.lower(): text for name, text in clip.streams.audio[0].metadata.items()}
    assert (tags["title"], tags["album"]) == ("Morning Coffee", "speech_and_music")

    assert listing(Path("sheets")) == ["singing.cue", "speakers.cue", "speech_and_music.cue"]
    sheet = Path("sheets/speech_and_music.cue").read_text()
    assert 'FILE "speech_and_music.ogg"' in sheet and "INDEX 01 00:09:00" in sheet
    rows = csv.DictReader(Path("catalogue.csv").read_text().splitlines())
    items = {(r["file"], r["name"]): float(r["seconds"]) for r in rows if r["by"] == "source"}
    assert len(items) == 6
    assert items[str(edited), "Morning Coffee"] == 9


def test_the_podcast_editor_has_titled_chapters_and_named_voices():
    follow(*blocks("Podcast editor"))
    chapters = json.loads(Path("episode.chapters.json").read_text())["chapters"]
    assert [each["title"] for each in chapters] == ["Opening", "News", "Interlude", "Letters"]
    assert [each["startTime"] for each in chapters] == pytest.approx([0, 10.1, 25.8, 37], abs=0.3)

    voices = re.findall(r"<v (.*?)>", Path("episode.vtt").read_text())
    assert voices == ["Music 1", "Allison", "Carlo", "Music 2", "Allison", "Carlo"]
    found = [part.start for part in vampbic.load("episode.vtt")]
    assert found == starts(SAMPLES / "speech_and_music.txt")


def test_the_researcher_has_a_score_and_an_excerpt_on_the_recordings_timeline():
    printed = follow(*blocks("Researcher"))
    score = json.loads(Path("score.json").read_text())["pooled"]
    assert (score["f"], score["hits"], round(score["der"], 2)) == (1, 7, 0.03)
    assert printed == blocks("Researcher", "text")[0]
