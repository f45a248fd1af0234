"""Files as they really come."""

import shutil
import socket
import subprocess

import numpy as np
import pytest
import soundfile

import vampbic
from support import RATE, SPEAKERS, encode, expected, finds_the_speakers, needs, speech
from vampbic.audio.blocks import as_floats
from vampbic.audio.decoding import read_blocks
from vampbic.features import files

PICTURE = ("-f", "lavfi", "-i", "color=s=32x32:r=1:d=60")


def decoded(path):
    return np.hstack([as_floats(block.samples) for block in read_blocks(path)])


@pytest.mark.parametrize("suffix", ["wav", "flac", "mp3", "ogg", "opus", "m4a", "aiff", "webm"])
@pytest.mark.slow
def test_every_format_gives_the_originals_times(tmp_path, suffix):
    path = encode(tmp_path / f"a.{suffix}", "-ar", 48000, "-ac", 2)
    assert vampbic.segment(path).boundaries == pytest.approx(expected().boundaries, abs=0.07)
    heard, original = decoded(path)[0, ::3][:40000], speech()[:40000]
    assert np.correlate(heard, original[1500:-1500]).argmax() == 1500


@pytest.mark.parametrize("subtype", ["PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE"])
@pytest.mark.parametrize("channels", [1, 3, 12])
def test_samples_are_those_that_libsndfile_reads(tmp_path, subtype, channels):
    path = tmp_path / "a.wav"
    soundfile.write(path, np.random.default_rng(0).uniform(-1, 1, (70001, channels)), RATE, subtype)
    assert np.allclose(decoded(path).T, soundfile.read(path, always_2d=True)[0], atol=1e-6)


def test_many_planar_channels(tmp_path):
    source = tmp_path / "a.wav"
    soundfile.write(source, np.random.default_rng(0).uniform(-1, 1, (9000, 8)), RATE)
    assert np.array_equal(decoded(encode(tmp_path / "a.wv", source=source)), decoded(source))


def test_a_videos_sound_track_and_cover_art(tmp_path):
    assert finds_the_speakers(vampbic.segment(encode(tmp_path / "a.mp4", *PICTURE)))
    cover = encode(tmp_path / "cover.png", *PICTURE, "-map", 1, "-frames:v", 1)
    art = (
        "-i",
        cover,
        "-ar",
        44100,
        "-map",
        1,
        "-map",
        0,
        "-c:v",
        "copy",
        "-disposition:v",
        "attached_pic",
    )
    assert finds_the_speakers(vampbic.segment(encode(tmp_path / "a.mp3", *art)))
    with pytest.raises(vampbic.AudioError, match="no sound track"):
        vampbic.segment(encode(tmp_path / "mute.mp4", *PICTURE, "-an"))


@pytest.mark.parametrize("suffix", ["mp3", "ogg", "aac", "opus"])
@pytest.mark.slow
def test_rate_and_channels_may_change_within_a_file(tmp_path, suffix):
    first = encode(tmp_path / f"1.{suffix}", "-t", 25, "-ar", 48000, "-ac", 2, "-b:a", "128k")
    second = encode(tmp_path / f"2.{suffix}", "-ss", 25, "-ar", 24000, "-ac", 1, "-b:a", "64k")
    joined = tmp_path / f"joined.{suffix}"
    joined.write_bytes(first.read_bytes() + second.read_bytes())
    result = vampbic.segment(joined)
    assert result.duration == pytest.approx(expected().duration, abs=0.2)
    assert (finds_the_speakers(result), result.warnings) == (True, ())


@pytest.mark.parametrize("form", ["wav", "flac", "ogg"])
def test_a_file_written_to_a_pipe_states_no_length_and_is_whole(tmp_path, form):
    needs("ffmpeg")
    piped = subprocess.check_output(["ffmpeg", "-v", "error", "-i", SPEAKERS, "-f", form, "-"])
    (tmp_path / "piped").write_bytes(piped)
    result = vampbic.segment(tmp_path / "piped")
    assert (finds_the_speakers(result), result.warnings) == (True, ())


@pytest.mark.parametrize("suffix", ["mp3", "flac", "ogg", "wav", "aac"])
def test_a_tag_after_the_audio_is_no_damage(tmp_path, suffix):
    path = encode(tmp_path / f"a.{suffix}", "-ar", 44100)
    path.write_bytes(path.read_bytes() + b"TAG" + b"Interview".ljust(125, b"\0"))
    result = vampbic.segment(path)
    assert (finds_the_speakers(result), result.warnings) == (True, ())


@pytest.mark.parametrize(
    "name", ["é a.b.OGG", "concat:a|b.ogg", "-x%d.ogg", "\udce9.ogg", "a,b.ogg"]
)
def test_any_name_is_a_local_file(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    shutil.copy(SPEAKERS, name)
    assert vampbic.segment(name).segments == expected().segments


def test_neither_a_url_nor_a_playlist_opens_anything(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/a.mp3"
        shutil.copy(SPEAKERS, tmp_path / "a.ogg")
        lists = {
            "a.m3u8": f"#EXTM3U\n#EXT-X-TARGETDURATION:9\n#EXTINF:9,\n{url}\n#EXT-X-ENDLIST\n",
            "list.wav": "ffconcat version 1.0\nfile a.ogg\n",
        }
        for name, text in lists.items():
            (tmp_path / name).write_text(text)
        for audio in (url, *(tmp_path / name for name in lists)):
            with pytest.raises(vampbic.AudioError):
                vampbic.segment(audio)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize("suffix", ["ogg", "flac", "wav"])
def test_a_child_process_reads_the_same_and_reports_the_same(tmp_path, monkeypatch, suffix):
    path = encode(tmp_path / f"cut.{suffix}", "-ar", 44100)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    here = vampbic.segment(path, start=2)
    monkeypatch.setattr(files, "WORTH_A_PROCESS", 1)
    assert vampbic.segment(path, start=2) == here
    assert here.warnings
    with pytest.raises(vampbic.AudioError, match=r"speakers\.ogg: no channel 2"):
        vampbic.segment(SPEAKERS, channel=2)


def test_a_tag_that_is_not_utf_8(tmp_path):
    assert decoded(encode(tmp_path / "a.wav", "-metadata", "title=caf\udce9")).size == speech().size


@pytest.mark.parametrize(
    "recipe",
    [
        *"ac3 eac3 au caf w64 voc wv tta sox mp2 aac wma asf nut flv avi vob mpg ts ogv".split(),
        *("rm", "wtv", "mka", "mov", "spx -ar 16000", "gsm -ar 8000", "g722 -ar 16000"),
        *(
            "wav -c:a adpcm_ms",
            "wav -c:a gsm_ms -ar 8000",
            "wav -c:a pcm_mulaw",
            "wav -rf64 always",
        ),
        *(
            "m4a -c:a alac",
            "dts -strict -2",
            "ogg -ar 8000",
            "wma -ar 8000",
            "mkv -c:a aac -ar 8000",
        ),
        *("mp3 -q:a 0", "aac -ac 6 -b:a 900k", "ts -c:a ac3", "latm", "aiff -write_id3v2 1"),
    ],
)
@pytest.mark.slow
def test_an_intact_file_has_its_length_and_no_warning(tmp_path, recipe):
    suffix, *options = recipe.split()
    warnings, path = [], encode(tmp_path / f"a.{suffix}", "-t", 8, "-ar", 48000, *options)
    duration = sum(block.duration for block in read_blocks(path, warn=warnings.append))
    assert (duration, warnings) == (pytest.approx(8, abs=0.25), [])


@pytest.mark.parametrize("kind", ["list", "i4", "i8", "u4", "u8"])
def test_integers_are_heard_whatever_holds_them(kind):
    whole = (speech()[: 18 * RATE] * 2**15).astype(np.int64) + 2**15 * kind.startswith("u")
    samples = whole.tolist() if kind == "list" else whole.astype(kind)
    found = vampbic.segment(samples, sample_rate=RATE)
    assert [part.label for part in found] == ["Speaker 1", "Speaker 2", "Speaker 1"]
