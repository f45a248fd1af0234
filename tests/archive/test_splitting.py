import json
import subprocess
import tracemalloc

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

import vampbic
from support import RATE, SPEAKERS, copies, encode, expected, invoke, listing, needs, speech
from vampbic import Annotation, Segment

LABELS = Annotation((Segment(0, 1.23456, "Zoë"), Segment(1.23456, 4, "B"), Segment(3.5, 9, "Zoë")))


def probe(path):
    needs("ffprobe")
    command = ["ffprobe", "-v", "error", "-of", "json", "-show_format", "-show_streams", path]
    found = json.loads(subprocess.check_output(command))
    (stream,) = found["streams"]
    tags = found["format"].get("tags", {}) | stream.get("tags", {})
    return stream, {name.lower(): text for name, text in tags.items()}


def decoded(path, sample_type="f64le"):
    """By the ffmpeg command, which is another build than the one that cut it."""
    command = ["ffmpeg", "-v", "error", "-i", path, "-f", sample_type, "-"]
    return np.frombuffer(subprocess.check_output(command)).reshape(-1, probe(path)[0]["channels"])


@pytest.mark.parametrize(
    ("name", "form", "subtype", "channels"),
    [
        ("a.wav", "WAV", "PCM_16", 2),
        ("a.wav", "WAV", "PCM_24", 1),
        ("a.wav", "WAVEX", "PCM_32", 6),
        ("a.wav", "WAV", "PCM_U8", 1),
        ("a.wav", "WAV", "FLOAT", 2),
        ("a.wav", "WAV", "ULAW", 1),
        ("a.wav", "RF64", "DOUBLE", 1),
        ("a.aiff", "AIFF", "PCM_24", 2),
        ("a.w64", "W64", "PCM_16", 2),
        ("a.flac", "FLAC", "PCM_S8", 1),
        ("a.flac", "FLAC", "PCM_16", 2),
        ("a.flac", "FLAC", "PCM_24", 3),
    ],
)
def test_lossless_clips_are_exact_and_keep_their_format(tmp_path, name, form, subtype, channels):
    noise = np.random.default_rng(0).uniform(-1, 1, (10 * 44100, channels))
    soundfile.write(tmp_path / name, noise, 44100, subtype, format=form)
    whole = soundfile.read(tmp_path / name)[0]
    clips = vampbic.split(tmp_path / name, tmp_path / "out", labels=LABELS).clips
    assert [clip.stem for clip in clips] == ["01 Zoë", "02 B", "03 Zoë"]
    for clip, part in zip(clips, LABELS, strict=True):
        info = soundfile.info(clip)
        assert (info.format, info.subtype, info.samplerate) == (form, subtype, 44100)
        wanted = whole[round(part.start * 44100) : round(part.end * 44100)]
        assert np.array_equal(soundfile.read(clip)[0], wanted)


@pytest.mark.parametrize(
    ("name", "codec", "suffix", "subtype"),
    [
        ("a.m4a", "alac", ".flac", "PCM_24"),
        ("a.mov", "pcm_s24be", ".wav", "PCM_24"),
        ("a.wv", "wavpack", ".wav", "FLOAT"),
    ],
)
def test_other_lossless_audio_goes_exactly_into_flac_or_wav(tmp_path, name, codec, suffix, subtype):
    audio = encode(tmp_path / name, "-t", 10, "-c:a", codec)
    clip = vampbic.split(audio, tmp_path, labels=LABELS).clips[1]
    assert (clip.suffix, soundfile.info(clip).subtype) == (suffix, subtype)
    assert np.array_equal(decoded(clip), decoded(audio)[round(1.23456 * RATE) : 4 * RATE])


@pytest.mark.parametrize(
    ("name", "suffix"),
    [
        ("a.mp3", ".mp3"),
        ("a.m4a", ".m4a"),
        ("a.aac", ".aac"),
        ("a.ogg", ".ogg"),
        ("a.opus", ".opus"),
        ("a.mp4", ".m4a"),
        ("a.webm", ".opus"),
    ],
)
def test_lossy_clips_are_copies_of_the_packets_and_lose_no_sound(tmp_path, name, suffix):
    audio = encode(tmp_path / name, "-t", 10, "-ar", 48000, "-metadata", "artist=Åsa")
    whole = decoded(audio)[:, 0]
    clips = vampbic.split(audio, tmp_path, labels=LABELS).clips
    for number, (clip, part) in enumerate(zip(clips, LABELS, strict=True), 1):
        (stream, tags), sound = probe(clip), decoded(clip)[:, 0]
        assert (clip.suffix, stream["codec_name"]) == (suffix, probe(audio)[0]["codec_name"])
        assert (tags["title"], tags["track"]) == (part.label, str(number))
        assert tags.get("artist") == probe(audio)[1].get("artist")
        assert len(sound) / 48000 == pytest.approx(part.duration, abs=0.07)
        # Encoded again, no stretch of it could be this close to the original.
        first, middle = round(part.start * 48000), sound[24000:48000]
        shifts = range(-3600, 3600)
        errors = [np.abs(whole[first + 24000 + s :][:200] - middle[:200]).max() for s in shifts]
        at = first + 24000 + shifts[np.argmin(errors)]
        assert -0.075 < (at - first - 24000) / 48000 < 0.015
        assert np.std(whole[at : at + 24000] - middle) < 0.02 * np.std(middle)


@pytest.mark.parametrize("name", ["a.wav", "a.flac", "a.aiff"])
def test_clips_are_tagged(tmp_path, name):
    audio = encode(tmp_path / name, "-t", 10)
    tags = probe(vampbic.split(audio, tmp_path, labels=LABELS).clips[1])[1]
    assert (tags["title"], tags["comment"]) == ("B", f"From {name} at 00:00:01.235")
    assert name == "a.aiff" or (tags["track"], tags["album"]) == ("2", "a")


@pytest.mark.parametrize(
    ("name", "codec", "rate"),
    [
        ("wav", "pcm_s24le", 96000),
        ("flac", "flac", 96000),
        ("mp3", "mp3", 48000),
        ("ogg", "vorbis", 96000),
    ],
)
def test_encoding_on_request(tmp_path, name, codec, rate):
    audio = encode(tmp_path / "a.wav", "-t", 5, "-ar", 96000, "-c:a", "pcm_s24le")
    clip = vampbic.split(audio, tmp_path, labels=LABELS, encode=name, only="B").clips[0]
    stream, tags = probe(clip)
    assert (stream["codec_name"], int(stream["sample_rate"]), tags["title"]) == (codec, rate, "B")
    assert len(decoded(clip)) / rate == pytest.approx(LABELS[1].duration, abs=0.03)


@settings(max_examples=25)
@given(st.sampled_from(["../../x", "/etc/x", "..", "C:\\x", "NUL", "a\0b", "é" * 400]) | st.text())
def test_no_label_names_a_path_outside_the_folder(tmp_path_factory, wav, label):
    folder = tmp_path_factory.mktemp("split") / "clips"
    (clip,) = vampbic.split(wav(8000), folder, labels=Annotation((Segment(0, 0.1, label),))).clips
    assert list(folder.parent.rglob("*")) == [folder, clip]
    assert clip.name.startswith("01")
    assert not set(clip.name) & set('<>:"/\\|?*\n')


def test_the_command_analyses_and_leaves_silence_out(tmp_path):
    sound = np.r_[speech()[: 7 * RATE], np.zeros(3 * RATE), speech()[8 * RATE : 14 * RATE]]
    soundfile.write(tmp_path / "a.flac", sound, RATE)
    assert invoke("split", tmp_path / "a.flac", "-o", tmp_path / "out").returncode == 0
    assert listing(tmp_path / "out") == ["a/01 Speaker 1.flac", "a/02 Speaker 2.flac"]
    invoke("split", tmp_path / "a.flac", "-o", tmp_path / "items", "--by", "item")
    assert listing(tmp_path / "items") == ["a/01 Speech.flac"]


def test_only_picks_a_source_and_keeps_the_numbers(tmp_path):
    assert [
        c.name for c in vampbic.split(SPEAKERS, tmp_path, labels=expected(), only="Speaker 3").clips
    ] == [
        "04 Speaker 3.ogg",
        "06 Speaker 3.ogg",
    ]
    with pytest.raises(vampbic.LabelError, match="no segment is Maria; there are Speaker 1"):
        vampbic.split(SPEAKERS, tmp_path, labels=expected(), only="Maria")


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("2\t2\tA\n5\t5\tB\n", {"01": 2, "02 A": 3, "03 B": 5}),
        ("0\t2\t01 Choir\n1\t1\tcough\n4\t5\t03 Solo\n", {"01 Choir": 2, "03 Solo": 1}),
        ("0\t2\t01 Choir\n4\t20\tAve Maria\n30\t31\tLate\n", {"01 Choir": 2, "02 Ave Maria": 6}),
    ],
)
def test_points_own_numbers_and_labels_past_the_end(tmp_path, text, wanted):
    soundfile.write(tmp_path / "a.wav", speech()[: 10 * RATE], RATE)
    (tmp_path / "a.txt").write_text(text)
    result = vampbic.split(tmp_path / "a.wav", tmp_path / "out", labels=tmp_path / "a.txt")
    assert {clip.stem: soundfile.info(clip).duration for clip in result.clips} == wanted
    assert len(result.warnings) == text.count("Late")


def test_a_folder_is_cut_by_its_corrected_labels_and_a_second_run_harms_nothing(tmp_path):
    tapes = copies(tmp_path / "tapes", "a.ogg", "side/b.ogg")
    invoke("segment", tapes, "-o", tmp_path / "labels")
    (tmp_path / "labels" / "a.txt").write_text("1\t2\tMaria\n")
    command = ("split", tapes, "-o", tapes / "clips", "--labels", tmp_path / "labels")
    for _ in range(2):
        assert invoke(*command).returncode == 0
        assert listing(tapes / "clips")[:2] == ["a/01 Maria.ogg", "side/b/01 Speaker 1.ogg"]
        assert len(listing(tapes / "clips")) == 9

    (tapes / "clips" / "a" / "01 Maria.ogg").write_text("mine")
    done = invoke(*command)
    assert (done.returncode, "01 Maria.ogg exists" in done.stderr) == (1, True)
    assert (tapes / "clips" / "a" / "01 Maria.ogg").read_text() == "mine"
    assert invoke(*command, "--overwrite").returncode == 0
    assert invoke(*command, "--by", "item").returncode == 2


def test_an_interruption_leaves_nothing(tmp_path, wav):
    def interrupt(share):
        if share > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        vampbic.split(wav(8000), tmp_path, labels=expected(), progress=interrupt)
    assert not list(tmp_path.iterdir())


def test_memory_is_bounded_and_progress_reaches_the_end(tmp_path):
    soundfile.write(tmp_path / "a.wav", np.zeros((600 * 44100, 2), np.int16), 44100)
    shares, labels = [], Annotation((Segment(0, 600, "A"),))
    tracemalloc.start()
    vampbic.split(tmp_path / "a.wav", tmp_path, labels=labels, progress=shares.append)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 0.4 * (tmp_path / "a.wav").stat().st_size
    assert shares == sorted(shares)
    assert shares[-1] > 0.99


def test_clips_of_an_earlier_cut_and_a_label_that_is_absent_are_warned_of(tmp_path):
    first = vampbic.split(SPEAKERS, tmp_path, labels=LABELS)
    again = vampbic.split(SPEAKERS, tmp_path, labels=LABELS, only=["B", "Zoe"])
    renamed = vampbic.split(SPEAKERS, tmp_path, labels=LABELS.renamed({"Zoë": "Ana"}))
    assert (first.warnings, again.warnings) == ((), ("no segment is Zoe",))
    assert renamed.warnings == (
        f"{tmp_path} still holds 01 Zoë.ogg and 1 more from an earlier cut",
    )


def test_an_empty_label_file_is_an_error(tmp_path, caplog):
    (tmp_path / "empty.txt").touch()
    with pytest.raises(vampbic.LabelError, match="no labels"):
        vampbic.split(SPEAKERS, tmp_path, labels=tmp_path / "empty.txt")
    assert not caplog.text
