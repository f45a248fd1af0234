"""Each stage of `auto` alone, against brute force or a known answer."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from scipy.stats import multivariate_normal

from vampbic.base.streams import FrameGrid, Stream
from vampbic.core.auto import loudness, source_models
from vampbic.core.auto.linking import Signature, link, reduced
from vampbic.core.auto.method import EVIDENCE
from vampbic.core.auto.repeats import originals
from vampbic.core.auto.scene_analysis import SceneAnalysis
from vampbic.core.auto.sound import Sound
from vampbic.core.auto.tuning import TUNING
from vampbic.core.auto.turns import Turns
from vampbic.core.runs import run_starts
from vampbic.core.search.nearest import nearest
from vampbic.core.stats import gaussian
from vampbic.segmentation import KINDS

GRID = FrameGrid(0, 0.02)
MEANS = np.random.default_rng(0).normal(size=(6, 8))


def frames_of(sources, seed=0):
    noise = np.random.default_rng(seed).normal(size=(len(sources), 8))
    return (MEANS[sources] + noise).astype(np.float32)


def same_groups(a, b):
    return np.array_equal(np.equal.outer(a, a), np.equal.outer(b, b))


@settings(max_examples=20)
@given(st.integers(0, 99), st.integers(30, 600), st.integers(1, 20))
def test_neighbours_are_those_of_a_full_search(seed, count, k):
    rng = np.random.default_rng(seed)
    points, hubness = rng.normal(size=(count, 5)).astype(np.float32), rng.random(count)
    near = np.clip(np.arange(count)[:, None] + [-3, 4], 0, count)
    table = -cdist(points, points, "sqeuclidean") / 2 - hubness
    table[abs(np.subtract.outer(range(count), range(count))) <= 3] = -np.inf
    found, nearness = nearest(points, hubness, near, k)
    assert nearness == pytest.approx(-np.sort(-table)[:, :k], abs=1e-4)
    assert np.take_along_axis(table, found, 1) == pytest.approx(nearness, abs=1e-4)


@pytest.mark.parametrize("count", [1, 2, 4])
def test_clustering_recovers_the_sources(count):
    truth = (np.arange(12) % count).repeat(250)
    logits = np.tile([9.0, 0, 0, 0, 0], (600, 1))
    network = Stream(np.hstack([frames_of(truth[::5], seed=1), logits]), GRID.coarsened(5))
    sound = Sound(GRID, frames_of(truth), np.zeros(3000), np.zeros(3000, bool), network)
    found = SceneAnalysis(sound, EVIDENCE, TUNING, strictness=1, fewest=1, most=99)(np.arange(3000))
    assert same_groups(found.labels[::5], truth[::5])


def test_a_copy_is_traced_to_its_first_occurrence():
    fresh = frames_of(np.zeros(900, int))
    first = originals(np.vstack([fresh[:600], fresh[100:400], fresh[600:], fresh[100:400]]))
    assert first[660:840].tolist() == first[1260:1440].tolist() == list(range(160, 340))
    # A snippet is traced whole, so the edge of a copy is only known to within one.
    assert first[:600].tolist() + first[950:1150].tolist() == [*range(600), *range(950, 1150)]


def test_a_held_out_score_comes_from_a_model_of_the_other_frames():
    frames, tuning = frames_of(np.zeros(150, int)), type(TUNING)(ridge=1e-9, prior_frames=0)
    blocks = source_models.block_statistics(frames, 5)
    scores = source_models.SourceModels(blocks, tuning).scores(np.zeros(30, int), held_out_share=1)[
        :, 0
    ]
    others = frames[75:].astype(float)
    density = multivariate_normal(others.mean(axis=0), np.cov(others.T, bias=True))
    assert scores[0] - 20 * np.log(2 * np.pi) == pytest.approx(density.logpdf(frames[:5]).sum())


@settings(max_examples=20)
@given(st.integers(0, 99), st.integers(2, 5))
def test_clusters_that_were_fitted_before_score_as_fresh_ones_do(seed, count):
    rng = np.random.default_rng(seed)
    blocks = source_models.block_statistics(frames_of(np.arange(600) // 100, seed), 5)
    labels = rng.permutation(np.arange(120) % count)
    merged = np.minimum(labels, count - 2)
    used, fresh = (source_models.SourceModels(blocks, TUNING) for _ in range(2))
    used.scores(labels, held_out_share=0.5)
    assert np.array_equal(used.scores(merged, 1), fresh.scores(merged, 1))
    assert np.array_equal(used.separation(merged), fresh.separation(merged))


def signature(sources, seed, kind="solo"):
    frames = frames_of(np.resize(sources, 1000), seed)
    kinds = np.eye(len(KINDS))[[KINDS.index(kind)] * 200]
    return Signature.of(source_models.block_statistics(frames, 5), frames[::5].astype(float), kinds)


def test_a_source_keeps_its_number_from_scene_to_scene():
    casts = ([0, 1], [2, 0], [1, 3, 2])
    scenes = [[signature(source, seed) for source in cast] for seed, cast in enumerate(casts)]
    assert link(scenes, TUNING).tolist() == [0, 1, 2, 0, 1, 3, 2]


@pytest.mark.parametrize(("kind", "sources"), [("music", 1), ("solo", 2)])
@pytest.mark.parametrize("order", [1, -1])
def test_music_that_one_scene_keeps_whole_is_not_cut_in_the_next(kind, sources, order):
    scenes = [[signature(0, 0, kind)], [signature(0, 1, kind), signature(0, 2, kind)]]
    assert len(set(link(scenes[::order], TUNING))) == sources


def test_too_many_sources_lose_the_most_alike():
    truth = np.array([0, 1, 0, 2, 1])
    stats = source_models.block_statistics(frames_of(truth.repeat(400)), 400)
    assert same_groups(reduced(stats, 3, TUNING.ridge), truth)


def turns_of(truth, labels):
    frames, count = frames_of(truth), truth.max() + 1
    stats = gaussian.pooled(source_models.block_statistics(frames, 1), truth)
    models = gaussian.models(stats, TUNING.ridge)
    penalties = np.full(len(truth), 50.0)
    return Turns(frames, labels, np.arange(count), models, {}, penalties, GRID)


def test_a_boundary_moves_to_the_change():
    turns = turns_of(np.repeat([0, 1], [213, 187]), np.repeat([0, 1], [170, 230]))
    turns.refine(reach=50)
    assert run_starts(turns.labels)[1] == pytest.approx(213, abs=1)


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(1, 40)), min_size=1), st.integers(1, 50))
def test_short_turns_go_and_long_ones_stay(runs, shortest):
    truth = np.repeat(*zip(*runs, strict=True))
    turns = turns_of(truth, truth.copy())
    turns.absorb(0, len(truth), shortest)
    lengths = np.diff([*run_starts(turns.labels), len(truth)])
    assert len(lengths) == 1 or lengths.min() >= shortest
    before = np.diff([*run_starts(truth), len(truth)])
    long = (before >= shortest).repeat(before)
    assert np.array_equal(turns.labels[long], truth[long])


def test_silences_are_the_long_quiet_stretches_whatever_the_gain():
    level = np.repeat([-20.0, -70, -20, -70, -25, -70, -20], [200, 99, 200, 80, 2, 80, 200])
    for gain in (0, -60):
        relative = loudness.relative_level(level + gain, level < -60, GRID, TUNING)
        assert relative == pytest.approx(level + 20)
        assert np.flatnonzero(loudness.silences(relative, 25, GRID, TUNING)).tolist() == [
            *range(499, 661)
        ]
