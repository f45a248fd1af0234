from itertools import combinations, pairwise, product

import numpy as np
import pytest
import ruptures
from hypothesis import given
from hypothesis import strategies as st

from support import gaussian_frames
from vampbic.core.search.pelt import optimal_partition
from vampbic.core.search.viterbi import best_path
from vampbic.core.stats import gaussian


def sums_of(x, block):
    return gaussian.running(gaussian.statistics(x, np.arange(0, len(x) + 1, block)))


@given(st.integers(0, 999), st.floats(0, 25), st.integers(1, 3), st.integers(6, 12))
def test_no_partition_is_better(seed, price, shortest, longest):
    x, vectors = (
        gaussian_frames(seed, [23, 31, 34], 2),
        np.random.default_rng(seed).normal(0, 3, (11, 3)),
    )
    cost = {
        (a, b): 4
        * (b - a)
        * np.linalg.slogdet(np.cov(x[8 * a : 8 * b].T, bias=True) + 0.01 * np.eye(2))[1]
        - np.linalg.norm(vectors[a:b].sum(axis=0))
        for a, b in combinations(range(12), 2)
        if shortest <= b - a <= longest
    }

    def total(edges):
        return sum(cost.get(piece, np.inf) + price for piece in pairwise(edges))

    best = min(total((0, *cuts, 11)) for n in range(11) for cuts in combinations(range(1, 11), n))
    found = optimal_partition(
        sums_of(x, 8), gaussian.running(vectors), price, shortest, longest, 0.01
    )
    assert total(found) == pytest.approx(best)


@pytest.mark.filterwarnings("ignore:New behaviour")
@pytest.mark.parametrize("seed", range(3))
def test_ruptures_finds_the_same_partition(seed):
    x = gaussian_frames(seed, [150, 90, 210, 120, 130], 3)
    theirs = ruptures.Pelt("normal", min_size=30, jump=10).fit(x.astype(float)).predict(pen=60)
    assert (
        10 * optimal_partition(sums_of(x, 10), np.zeros((71, 0)), 30.0, 3, 70, 1e-6)[1:]
    ).tolist() == theirs


@given(st.integers(0, 999))
def test_no_path_is_better(seed):
    rng = np.random.default_rng(seed)
    scores, prices = rng.normal(size=(6, 3)), rng.uniform(0, 2, 6)

    def total(path):
        return scores[range(6), path].sum() - prices[1:] @ (np.diff(path) != 0)

    best = max(total(list(path)) for path in product(range(3), repeat=6))
    assert total(best_path(scores, prices)) == pytest.approx(best)
