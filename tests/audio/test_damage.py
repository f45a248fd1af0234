"""Damaged files give all that is in them, at the right times, and say what was wrong."""

import random
import re

import numpy as np
import pytest
import soxr
from hypothesis import given, settings
from hypothesis import strategies as st

import vampbic
from support import RATE, SPEAKERS, encode, invoke, speech
from vampbic.audio.blocks import as_floats
from vampbic.audio.decoding import read_blocks

PICTURE = ("-f", "lavfi", "-i", "color=s=32x32:r=5:d=20")
WHOLE = len(speech()) / RATE


def heard(path, track=0):
    """The channels at 16 kHz, and the warnings."""
    warnings = []
    blocks = list(read_blocks(path, track, warnings.append))
    samples = np.hstack([as_floats(block.samples) for block in blocks])
    return soxr.resample(samples.T, blocks[0].rate, RATE).T, warnings


def delay(samples, at):
    """How many seconds late the original's second from `at` is heard."""
    original, size = speech()[at * RATE : (at + 1) * RATE], 1 << 21
    match = np.fft.irfft(np.fft.rfft(samples, size) * np.fft.rfft(original, size).conj())
    return match.argmax() / RATE - at


def times(warning):
    return [float(number) for number in re.findall(r"\d+\.\d+", warning)]


def video(path, *options):
    codec = ["libvpx", "-c:a", "libopus"] if path.suffix == ".webm" else ["mpeg4", "-c:a", "aac"]
    return encode(path, *PICTURE, "-t", 20, "-ar", 48000, *options, "-c:v", *codec)


@pytest.mark.parametrize("suffix", ["mp4", "mov", "mkv", "webm", "ts", "nut"])
@pytest.mark.slow
def test_sound_that_starts_late(tmp_path, suffix):
    samples, warnings = heard(video(tmp_path / f"a.{suffix}", "-af", "asetpts=PTS+4/TB"))
    assert (delay(samples[0], 9), warnings) == (pytest.approx(4, abs=0.05), [])


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "webm", "ts"])
@pytest.mark.parametrize("end", [5.5, 17])
@pytest.mark.slow
def test_a_gap_in_the_timestamps_is_silence(tmp_path, suffix, end):
    path = video(tmp_path / f"a.{suffix}", "-af", f"aselect='not(between(t,5,{end}))'")
    samples, (warning,) = heard(path)
    assert delay(samples[0], 18) == pytest.approx(0, abs=0.05)
    assert times(warning) == pytest.approx([5, end], abs=0.15)


@pytest.mark.parametrize("offset", [0, 3600])
@pytest.mark.slow
def test_broadcasts_that_were_joined_follow_one_another(tmp_path, offset):
    first = video(tmp_path / "1.ts")
    second = video(tmp_path / "2.ts", "-output_ts_offset", offset)
    (tmp_path / "a.ts").write_bytes(first.read_bytes() + second.read_bytes())
    assert heard(tmp_path / "a.ts")[0].size / RATE == pytest.approx(40, abs=0.2)


@pytest.mark.parametrize("junk", [bytes, random.Random(0).randbytes], ids=["zeros", "noise"])
@pytest.mark.parametrize("suffix", ["flac", "ogg", "opus", "mp3", "ac3", "aac", "m4a", "mka", "ts"])
@pytest.mark.slow
def test_an_undecodable_stretch_is_silence_of_its_length(tmp_path, suffix, junk):
    path = encode(tmp_path / f"a.{suffix}", "-b:a", "64k")
    data = path.read_bytes()
    start, size = len(data) // 3, len(data) // 10
    path.write_bytes(data[:start] + junk(size) + data[start + size :])
    samples, warnings = heard(path)
    estimated = 0.4 if suffix == "aac" else 0  # Its bit rate varies, and it has no timestamps.
    assert delay(samples[0], 50) == pytest.approx(0, abs=0.1 + estimated)
    assert times(warnings[0])[0] == pytest.approx(WHOLE / 3, abs=3)


@pytest.mark.parametrize(
    "suffix", "wav flac mp3 ogg opus aiff mkv webm w64 caf au aac ac3 wv m4a".split()
)
def test_a_file_that_breaks_off_gives_what_is_there(tmp_path, suffix):
    path = encode(tmp_path / f"half.{suffix}", "-movflags", "faststart")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2 + 31])
    samples, warnings = heard(path)
    assert samples.size / RATE == pytest.approx(WHOLE / 2, abs=4)
    assert "breaks off" in warnings[-1]
    assert times(warnings[-1])[0] == pytest.approx(samples.size / RATE, abs=0.01)


@pytest.mark.parametrize(
    ("recipe", "chunk", "skip", "width", "order"),
    [
        ("wav -ac 2 -c:a pcm_s24le", b"data", 4, 4, "little"),
        ("wav -rf64 always", b"ds64", 16, 8, "little"),
        ("w64", b"data", 16, 8, "little"),
        ("aiff", b"SSND", 4, 4, "big"),
        ("caf", b"data", 4, 8, "big"),
    ],
)
def test_a_header_that_states_too_little(tmp_path, recipe, chunk, skip, width, order):
    suffix, *options = recipe.split()
    path = encode(tmp_path / f"a.{suffix}", *options)
    whole, data = heard(path)[0], bytearray(path.read_bytes())
    at = data.find(chunk) + skip
    data[at : at + width] = (600_000).to_bytes(width, order)
    path.write_bytes(data)
    samples, (warning,) = heard(path)
    assert np.array_equal(samples, whole)
    assert "goes on" in warning


def test_a_chunk_after_the_samples_is_no_sound(tmp_path):
    path = encode(tmp_path / "a.wav")
    path.write_bytes(path.read_bytes() + b"iXML" + (9000).to_bytes(4, "little") + b"x" * 9000)
    samples, warnings = heard(path)
    assert (samples.size, warnings) == (speech().size, [])


@pytest.mark.parametrize(("samples", "word"), [(2**35, "breaks off"), (160_000, "goes on")])
def test_a_flac_with_a_wrong_length(tmp_path, samples, word):
    data = bytearray(encode(tmp_path / "a.flac").read_bytes())
    data[21:26] = (data[21] >> 4 << 36 | samples).to_bytes(5, "big")
    (tmp_path / "a.flac").write_bytes(data)
    result = vampbic.segment(tmp_path / "a.flac")
    assert (result.duration, word in result.warnings[0]) == (pytest.approx(WHOLE), True)


def test_audio_that_really_passes_the_limit_is_refused(tmp_path):
    encode(tmp_path / "a.wav", "-t", 1, "-ar", 100, "-c:a", "pcm_u8", "-rf64", "never")
    data = (tmp_path / "a.wav").read_bytes()
    with (tmp_path / "a.wav").open("wb") as file:
        file.write(data[: data.find(b"data") + 4] + (101 * 360_000).to_bytes(4, "little"))
        file.truncate(102 * 360_000)
    with pytest.raises(vampbic.AudioError, match="limit of 100 hours"):
        vampbic.audio.tracks.read_header(tmp_path / "a.wav")


def test_a_warning_is_on_standard_error_in_the_summary_and_in_the_result(tmp_path):
    (tmp_path / "cut.ogg").write_bytes(SPEAKERS.read_bytes()[:99_000])
    printed = invoke("segment", tmp_path / "cut.ogg")
    written = invoke("segment", tmp_path / "cut.ogg", "-o", tmp_path, "-f", "json")
    (warning,) = vampbic.load(tmp_path / "cut.json").warnings
    assert (printed.returncode, written.returncode) == (0, 0)
    assert f"cut.ogg: {warning}" in printed.stderr
    assert f"cut.ogg: {warning}" in written.stderr
    assert "1 segmented, 0 already done, 0 failed, 1 with warnings" in written.stderr


@pytest.fixture(scope="module")
def intact(tmp_path_factory):
    folder = tmp_path_factory.mktemp("intact")
    return [
        encode(folder / f"a.{s}", "-t", 3)
        for s in ["wav", "flac", "mp3", "ogg", "mka", "ts", "m4a", "aac"]
    ]


@settings(max_examples=150)
@given(st.integers(0, 10**6))
def test_any_damage_gives_samples_or_an_audio_error(intact, seed):
    rng = random.Random(seed)
    path = rng.choice(intact)
    data = bytearray(path.read_bytes())
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(rng.choice([100, len(data)]))
        data[at : at + rng.choice([1, 4, 500])] = rng.randbytes(rng.choice([0, 1, 4, 500]))
    damaged = path.with_stem("damaged")
    damaged.write_bytes(data)
    try:
        assert next(read_blocks(damaged)).samples.size
        assert sum(block.duration for block in read_blocks(damaged)) < 600
    except vampbic.AudioError as error:
        assert re.search("not an audio file|no sound track|no samples", str(error))


def test_the_default_track_is_heard_and_the_other_is_mentioned(tmp_path):
    hum = ("-f", "lavfi", "-i", "sine=d=5", "-map", 1, "-map", 0, "-metadata:s:a:0", "language=fra")
    path = encode(tmp_path / "a.mka", *hum, "-disposition:a:0", 0, "-disposition:a:1", "default")
    default, first = vampbic.segment(path), vampbic.segment(path, track=1)
    assert (len(default), len(first), first.warnings) == (8, 1, ())
    assert "track 1 (fra)" in default.warnings[0]
    assert len(invoke("segment", path, "--track", 1).stdout.splitlines()) == 1
    with pytest.raises(vampbic.AudioError, match="no sound track 3: the file has 2"):
        vampbic.segment(path, track=3)


def test_an_mxfs_mono_tracks_are_its_channels(tmp_path):
    inputs = ("-f", "lavfi", "-i", "color=s=32x32:r=25", "-f", "lavfi", "-i", "anullsrc=cl=mono")
    path = encode(
        tmp_path / "a.mxf", *inputs, "-map", 1, "-map", 2, "-map", 0, "-ar", 48000, "-t", 12
    )
    (left, right), warnings = heard(path)
    assert (left.any(), delay(right, 9), warnings) == (False, pytest.approx(0, abs=0.001), [])
    assert np.array_equal(heard(path, track=2)[0], [right])


@pytest.mark.parametrize("suffix", ["ogg", "opus", "wma", "avi"])
def test_an_unfinished_download_is_noticed(tmp_path, suffix):
    path = encode(tmp_path / f"a.{suffix}", "-t", 12)
    data = path.read_bytes()
    path.write_bytes(data[: len(data) * 7 // 10].ljust(len(data), b"\0"))
    assert "breaks off" in heard(path)[1][-1]
