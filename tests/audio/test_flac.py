"""libFLAC gives exactly what FFmpeg gives, whatever is wrong with a file."""

import random

import av
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import encode
from vampbic import AudioError
from vampbic.audio import flac
from vampbic.audio.blocks import as_floats
from vampbic.audio.decoding import read_blocks


def outcome(read, path):
    warnings = []
    try:
        blocks = list(read(path, 0, warnings.append))
    except AudioError as error:
        return str(error)
    samples = np.hstack([as_floats(block.samples) for block in blocks])
    return samples.shape, hash(samples.tobytes()), {block.rate for block in blocks}, warnings


def assert_alike(path):
    assert outcome(flac.read_flac_blocks, path) == outcome(read_blocks, path)


@pytest.fixture(scope="module")
def intact(tmp_path_factory):
    return encode(tmp_path_factory.mktemp("flac") / "a.flac", "-t", 30, "-sample_fmt", "s16")


@pytest.mark.parametrize("recipe", ["-sample_fmt s16", "-sample_fmt s32 -ar 44100", "-ac 6"])
def test_an_intact_file_needs_no_other_decoder(tmp_path, monkeypatch, recipe):
    path = encode(tmp_path / "Zoë.flac", "-t", 10, *recipe.split())
    monkeypatch.delattr(flac, "read_blocks")
    assert_alike(path)


@pytest.mark.parametrize("suffix", ["mka", "oga"])
def test_flac_in_another_container(tmp_path, suffix):
    assert_alike(encode(tmp_path / f"a.{suffix}", "-t", 10, "-c:a", "flac"))


@pytest.mark.parametrize("name", ["caf\udce9.flac", "a.raw"])
def test_any_name(intact, tmp_path, name):
    (tmp_path / name).write_bytes(intact.read_bytes())
    assert_alike(tmp_path / name)


def with_length(data, samples):
    return data[:21] + (data[21] >> 4 << 36 | samples).to_bytes(5, "big") + data[26:]


@pytest.mark.parametrize(
    "edit",
    [
        lambda data, frames: data[: frames[200]] + data[frames[230] :],
        lambda data, frames: data[: frames[0]] + data[frames[9] :],
        lambda data, frames: data[: frames[200]] + data[frames[190] :],
        lambda data, frames: data[: frames[200]],
        lambda data, frames: data[:-10],
        lambda data, frames: data + data,
        lambda data, frames: data + b"TAG" + bytes(125),
        lambda data, frames: b"ID3\3" + bytes(5) + b"\x10" + bytes(16) + data,
        lambda data, frames: with_length(data, 0),
        lambda data, frames: with_length(data, 160_000),
        lambda data, frames: with_length(data, 2**35),
    ],
)
def test_whole_frames_tags_and_lengths(intact, tmp_path, edit):
    with av.open(intact) as container:
        frames = [packet.pos for packet in container.demux()]
    (tmp_path / "a.flac").write_bytes(edit(intact.read_bytes(), frames))
    assert_alike(tmp_path / "a.flac")


@settings(max_examples=60)
@given(st.integers(0, 10**6))
def test_any_damage(intact, seed):
    rng, data = random.Random(seed), bytearray(intact.read_bytes())
    at, size = rng.randrange(rng.choice([60, len(data), len(data)])), rng.choice([1, 4, 5000])
    data[at : at + size] = rng.randbytes(rng.choice([0, size, size]))
    intact.with_stem("damaged").write_bytes(data)
    assert_alike(intact.with_stem("damaged"))
