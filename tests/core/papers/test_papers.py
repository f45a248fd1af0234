import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import vampbic
from support import PAPER_METHODS, RATE, SPEAKERS, coloured, gaussian_frames
from vampbic.base.streams import FrameGrid
from vampbic.core.papers.dcap import Dcap, vote
from vampbic.core.papers.growing import Growing
from vampbic.core.papers.metric import peak_heights
from vampbic.core.papers.series import Cut, Series

PAPERS_RULES = {"min_window": 0.8, "max_window": 5, "shift": 0.4, "margin": 0.7}
PAPERS_RULES |= {"fine_window": 1.2, "step": 0.05, "fine_step": 0.01, "tolerance": 0.5}


def detector(kind, **given):
    method = vampbic.METHODS[kind.__name__.lower()]
    return kind(**method.settings_for("core", method.settings(given)))


def series_of(frames):
    return Series(frames, FrameGrid(0, 0.01), ridge=1e-6, tau=1)


@pytest.mark.parametrize("method", PAPER_METHODS)
@pytest.mark.parametrize("published", [False, True])
def test_each_method_finds_known_changes(method, published):
    sound = coloured(0, (0, 7), (1, 6.5), (0, 8))
    result = vampbic.segment(sound, sample_rate=RATE, method=method, as_published=published)
    assert result.boundaries == pytest.approx([7, 13.5], abs=0.11)
    assert result[0].label == result[2].label != result[1].label
    peak = result.curve.times[np.argmax(result.curve.values)]
    assert min(abs(peak - 7), abs(peak - 13.5)) < 0.6


@pytest.mark.parametrize("bidirectional", [False, True])
def test_shared_passes_equal_separate_runs(bidirectional):
    lengths = np.random.default_rng(0).integers(40, 700, 30)
    frames = gaussian_frames(0, lengths) / 4 + gaussian_frames(1, [lengths.sum()])
    series, penalties = series_of(frames), np.linspace(0.2, 0.6, 41).tolist()
    growing = detector(Growing, bidirectional=bidirectional)
    together = growing.passes(series, penalties)
    assert together == [growing.passes(series, [p])[0] for p in penalties]
    assert len({tuple(cuts) for cuts in together}) > 10


def test_dcap_is_the_vote_of_separate_growing_runs():
    def frames(result):
        return [round((time - result.curve.start) * 100) for time in result.boundaries]

    runs = [
        vampbic.segment(SPEAKERS, method="growing", penalty=p)
        for p in (0.24, 0.27, 0.3, 0.33, 0.36)
    ]
    result = vampbic.segment(SPEAKERS, method="dcap", penalty=0.3, voters=5)
    shares = [round(5 * part.confidence) for part in result.segments[1:]]
    assert list(zip(frames(result), shares, strict=True)) == vote(
        [frames(r) for r in runs], 50, 2, 70
    )
    assert len(set(shares)) > 1


@pytest.mark.parametrize(("voters", "quorum"), [(5, 2), (9, 3), (41, 15)])
def test_the_papers_quorums(monkeypatch, voters, quorum):
    ballots = [
        [Cut(200, 1)] * (n < quorum) + [Cut(600, 1)] * (n < quorum - 1) for n in range(voters)
    ]
    monkeypatch.setattr(Dcap, "passes", lambda *_: ballots)
    found = detector(Dcap, voters=voters).search(series_of(gaussian_frames(0, [800])))
    assert found.boundaries.tolist() == [200]


def test_a_voter_counts_once_and_the_median_wins():
    assert vote([[100, 140], [110], [130], [900]], reach=50, quorum=2, margin=70) == [(110, 3)]


@given(st.lists(st.lists(st.integers(0, 600), unique=True, max_size=6), min_size=1, max_size=9))
def test_elected_boundaries_are_proposed_ones_with_a_quorum(ballots):
    elected = vote(ballots, 50, 2, 70)
    assert all(np.diff([frame for frame, _ in elected]) >= 70)
    for frame, votes in elected:
        assert any(frame in ballot for ballot in ballots)
        assert 2 <= votes <= sum(any(abs(f - frame) <= 100 for f in b) for b in ballots)


def test_the_backward_pass_only_removes():
    found = [
        set(
            vampbic.segment(
                SPEAKERS, method="growing", as_published=True, bidirectional=b
            ).boundaries
        )
        for b in (True, False)
    ]
    assert found[0] < found[1]


def test_a_peak_is_measured_from_its_higher_minimum():
    peaks, heights = peak_heights(np.array([0.0, 5, 4, 9, 1, 3, 3, 0]))
    assert (peaks.tolist(), heights.tolist()) == ([1, 3, 5], [1, 5, 2])


def test_chen_finds_a_change_after_a_long_steady_stretch():
    sound = coloured(0, (0, 100.3), (1, 20))
    result = vampbic.segment(sound, sample_rate=RATE, method="chen", exact_until=10)
    assert result.boundaries == pytest.approx([100.3], abs=0.06)


def test_as_published_gives_the_papers_settings_unless_told_otherwise():
    settings = vampbic.METHODS["dcap"].settings({"as_published": True, "voters": 9})
    wanted = {"penalty": 1, "scaled": False, "energy": False, "coefficients": 12, "voters": 9}
    assert (wanted | PAPERS_RULES).items() <= settings.items()


@pytest.mark.parametrize("published", [False, True])
@pytest.mark.parametrize("margin", [0.7, 1.5])
def test_dcaps_vote_keeps_the_margin(published, margin):
    result = vampbic.segment(SPEAKERS, method="dcap", as_published=published, margin=margin)
    assert min(part.duration for part in result) >= margin - 1e-6


def test_chen_as_published_tests_every_step_that_has_a_covariance():
    def found(**settings):
        return vampbic.segment(SPEAKERS, method="chen", as_published=True, **settings).boundaries

    assert found() == found(margin=0.3) != found(margin=0.7)


def test_sequential_may_cut_near_the_edge_of_its_window():
    sound = coloured(0, (0, 0.6), (1, 8))
    result = vampbic.segment(sound, sample_rate=RATE, method="sequential")
    assert result.boundaries == pytest.approx([0.6], abs=0.11)
