from functools import cache
from itertools import pairwise

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

import vampbic
from support import RATE, SAMPLES, coloured, speech
from vampbic.core.shortest import joined_until_long


@cache
def piece(name):
    if name == "talk":
        return speech()[: 22 * RATE]  # Three turns.
    if name == "song":
        return soundfile.read(SAMPLES / "singing.ogg", dtype="float32")[0]  # Several singers.
    music = soundfile.read(SAMPLES / "speech_and_music.ogg", dtype="float32")[0]
    return np.tile(music[: 10 * RATE], 3)


def tape(names, gap):
    """The sound, and the time at which each piece but the first starts."""
    pieces = [np.r_[piece(name), np.zeros(int(gap * RATE))] for name in names]
    sound = np.concatenate(pieces)
    hiss = np.random.default_rng(0).normal(scale=3e-4, size=len(sound))
    return sound + hiss, np.cumsum([len(each) for each in pieces[:-1]]) / RATE


@pytest.mark.parametrize("gap", [0, 1, 4])
def test_each_song_and_each_stretch_of_talk_is_one_titled_item(gap):
    sound, starts = tape(["music", "talk", "song"], gap)
    result = vampbic.segment(sound, sample_rate=RATE, by="item")
    items = [part for part in result if part.kind != "silence"]
    assert [part.label[:9] for part in items[:2]] == ["01 Music", "02 Speech"]
    assert [part.label[:3] for part in items[2:]] == ["03 "]
    assert [part.start for part in items[1:]] == pytest.approx(starts, abs=0.8)
    assert len(result) - len(items) == (3 if gap == 4 else 0)
    assert len(vampbic.segment(sound, sample_rate=RATE)) > 6


def test_a_gap_parts_two_pieces_and_a_silence_takes_none_of_their_sound():
    sound, (start,) = tape(["music", "song"], gap=3)
    first, silence, second, _ = vampbic.segment(sound, sample_rate=RATE, by="item", method="dcap")
    assert start - 3 <= silence.start < silence.end <= start + 0.2
    assert (first.label[:2], silence.label, second.label[:2]) == ("01", "silence", "02")


def test_shortest_keeps_the_boundaries_in_gaps_and_drops_those_within_a_piece():
    sound, starts = tape(["song", "talk", "music"], gap=2.5)
    result = vampbic.segment(sound, sample_rate=RATE, shortest=20)
    for start in starts:
        assert min(abs(start - 1.25 - time) for time in result.boundaries) < 1.5
    assert min(part.duration for part in result) >= 20


@settings(max_examples=25)
@given(
    st.lists(st.tuples(st.integers(-1, 3), st.floats(0.01, 12)), min_size=1, max_size=5),
    st.floats(0.1, 8),
)
def test_items_tile_and_none_is_too_short(turns, shortest):
    sound = np.concatenate([coloured(0, (k, s)) * (k >= 0) for k, s in turns])
    result = vampbic.segment(sound, sample_rate=RATE, by="item", shortest=shortest)
    assert (result[0].start, result[-1].end) == (0, len(sound) / RATE)
    assert all(a.end == b.start and a.label != b.label for a, b in pairwise(result))
    assert len(result) == 1 or min(part.duration for part in result) >= shortest - 1e-6
    titles = [part.label for part in result if part.kind != "silence"]
    assert [int(title[:2]) for title in titles] == list(range(1, len(titles) + 1))


@given(st.lists(st.tuples(st.integers(1, 20), st.floats(0, 1)), min_size=1), st.integers(1, 30))
def test_the_weakest_boundaries_go_first(runs, shortest):
    """Against doing just that, one boundary at a time."""
    edges = np.cumsum([0, *(length for length, _ in runs)])
    strengths = np.array([strength for _, strength in runs[1:]])
    kept = list(range(len(edges)))
    while doubtful := [
        at
        for before, at, after in zip(kept, kept[1:], kept[2:], strict=False)
        if min(edges[at] - edges[before], edges[after] - edges[at]) < shortest
    ]:
        kept.remove(min(doubtful, key=lambda at: strengths[at - 1]))
    assert joined_until_long(edges, strengths, shortest) == kept


def test_shortest_joins_items_and_never_moves_an_edge_into_one():
    path = SAMPLES / "speech_and_music.ogg"
    edges = vampbic.segment(path, by="item").boundaries
    longer = vampbic.segment(path, by="item", shortest=12)
    assert min(part.duration for part in longer) >= 12
    assert set(longer.boundaries) < set(edges)
