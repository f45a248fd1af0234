"""The shared statistics against the papers' equations, written directly."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import multivariate_normal

from support import gaussian_frames
from vampbic.base.streams import FrameGrid
from vampbic.core.papers.series import Series
from vampbic.core.papers.t2 import hotelling
from vampbic.core.stats import distances, gaussian
from vampbic.core.stats.calibration import correlation_time

TINY = 1e-12


def covariance(x):
    return np.atleast_2d(np.cov(x.astype(float).T, bias=True))


def logdet(x, ridge=0.0):
    return np.linalg.slogdet(covariance(x) + ridge * np.eye(x.shape[1]))[1]


def stats(x):
    return gaussian.statistics(x, np.array([0, len(x)]))


@given(st.integers(0, 999), st.integers(1, 70), st.sampled_from([TINY, 0.03]))
def test_glr_is_thlithis_equation_2(seed, dimensions, ridge):
    x = gaussian_frames(seed, [230, 270], dimensions)
    cuts = np.arange(100, 400, 4)
    by_hand = [
        (500 * logdet(x, ridge) - t * logdet(x[:t], ridge) - (500 - t) * logdet(x[t:], ridge)) / 2
        for t in cuts
    ]
    assert gaussian.split_gains(x, np.r_[0, cuts, 500], ridge) == pytest.approx(by_hand, abs=1e-5)


def test_delta_bic_is_chengs_equation_2():
    x = gaussian_frames(0, [200, 200], 24)

    def likelihood(part):
        return multivariate_normal(part.astype(float).mean(0), covariance(part)).logpdf(part).sum()

    glr = likelihood(x[:200]) + likelihood(x[200:]) - likelihood(x)
    ours = gaussian.glr(stats(x[:200]), stats(x[200:]), TINY)[0] - gaussian.bic_penalty(24, 400)
    assert ours == pytest.approx(glr - 0.5 * (24 + 0.5 * 24 * 25) * np.log(400))


def test_a_model_scores_frames_as_scipy_does():
    x, y = gaussian_frames(1, [300]), gaussian_frames(2, [40])
    density = multivariate_normal(x.astype(float).mean(0), covariance(x)).logpdf(y).sum()
    ours = (gaussian.models(stats(x), TINY) @ stats(y).T).item()
    assert ours - y.size / 2 * np.log(2 * np.pi) == pytest.approx(density)


def test_frames_of_nan_do_not_count():
    x = gaussian_frames(3, [100])
    holed = np.insert(x, [10, 50, 50], np.nan, axis=0)
    assert stats(holed) == pytest.approx(stats(x))


def test_a_singular_covariance_has_the_cost_of_the_ridge():
    constant = np.ones((50, 117), np.float32)
    assert gaussian.costs(stats(constant), 1e-6)[0] == pytest.approx(25 * 117 * np.log(1e-6))


def test_distances_match_their_textbook_forms():
    x, y = gaussian_frames(4, [200]), gaussian_frames(5, [200]) + np.float32(1)
    a, b, shift = covariance(x), covariance(y), x.astype(float).mean(0) - y.astype(float).mean(0)
    ia, ib, mean = np.linalg.inv(a), np.linalg.inv(b), (a + b) / 2
    squared = shift @ np.linalg.solve(mean, shift)
    spread = np.linalg.slogdet(mean)[1] - (logdet(x) + logdet(y)) / 2
    textbook = {
        "kl2": (np.trace(ia @ b + ib @ a) - 12 + shift @ (ia + ib) @ shift) / 2,
        "mahalanobis": squared,
        "bhattacharyya": squared / 8 + spread / 2,
    }
    for name, value in textbook.items():
        assert distances.DISTANCES[name](stats(x), stats(y), TINY)[0] == pytest.approx(value), name


def test_hotellings_t_squared():
    series = Series(gaussian_frames(6, [120, 180]), FrameGrid(0, 0.01), TINY, tau=1)
    x = series.frames.astype(float)
    shift = x[:120].mean(0) - x[120:].mean(0)
    by_hand = 120 * 180 / 300 * shift @ np.linalg.solve(covariance(x), shift)
    assert hotelling(series, np.array([0, 120, 300]))[0] == pytest.approx(by_hand)


@pytest.mark.parametrize("memory", [0.0, 0.5, 0.8])
def test_tau_of_an_autoregressive_process(memory):
    x = np.random.default_rng(0).normal(size=(20000, 5))
    for t in range(1, len(x)):
        x[t] += memory * x[t - 1]
    theory = (1 + memory**2) / (1 - memory**2)
    assert correlation_time(x.astype(np.float32), 0.01) == pytest.approx(theory, rel=0.15)
