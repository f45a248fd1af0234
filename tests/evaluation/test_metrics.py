import mir_eval
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vampbic import Annotation, Segment, Segmentation, evaluate
from vampbic.evaluation.metrics import weighted

times = st.lists(st.integers(1, 120).map(lambda n: n / 8), min_size=1, max_size=25, unique=True)


def points(*at):
    return Annotation(tuple(Segment(t, t) for t in at))


def regions(*rows):
    return Annotation(tuple(Segment(*row) for row in rows))


def counts(reference, estimate):
    score = evaluate(reference, estimate)
    return score.hits, score.false_alarms, score.misses


@given(times, times, st.sampled_from([0.0, 0.25, 0.5, 2.0]))
def test_scores_are_mir_evals(true, found, tolerance):
    score = evaluate(points(*true), points(*found), tolerance=tolerance)
    theirs = mir_eval.onset.f_measure(np.sort(true), np.sort(found), window=tolerance)
    assert (score.f, score.precision, score.recall) == pytest.approx(theirs)


def test_the_start_and_the_end_are_no_free_hits():
    assert counts(regions((0, 5, "a"), (5, 9, "b")), regions((0, 9, "A"))) == (0, 0, 1)


@pytest.mark.parametrize("time", [3.6, 5.5, 7.4])
def test_a_change_across_a_pause_counts_once_anywhere_in_it(time):
    reference = regions((0, 4, "a"), (7, 9, "b"))
    assert counts(reference, points(time)) == (1, 0, 0)
    assert counts(reference, points(time, 5)) == (1, 1, 0)


def test_neighbours_with_one_label_are_one_turn():
    same = regions((0, 4, "a"), (4, 6, "a"), (7, 9, "a"))
    assert counts(same, regions((0, 4, "A"), (4, 9, "B"))) == (0, 1, 0)
    assert counts(regions((0, 9, "a")), same) == (0, 3, 0)
    unlabelled = regions((0, 4, ""), (4, 6, ""))
    assert counts(unlabelled, unlabelled) == (1, 0, 0)


def test_an_overlap_is_one_change_and_an_aside_is_optional():
    reference = regions((0, 10, "a"), (3, 4, "c"), (8, 15, "b"))
    assert counts(reference, points(9)) == counts(reference, points(3, 4, 9)) == (1, 0, 0)


def test_mdr_and_far_are_not_one_to_one():
    score = evaluate(points(10, 10.8, 20, 30), points(10.4, 29.1, 30.9, 40))
    assert (score.mdr, score.far) == (1 / 4, 1 / 5)


def test_the_timing_error_is_that_of_the_nearest_estimate():
    assert evaluate(points(10, 20), points(9.6, 10.1, 20.3)).timing_error == pytest.approx(0.2)


def test_purity_and_coverage():
    reference = regions((0, 6, "a"), (6, 10, "b"))
    merged = evaluate(reference, regions((0, 10, "A")))
    split = evaluate(reference, regions((0, 3, "A"), (3, 6, "B"), (6, 10, "C")))
    assert (merged.purity, merged.coverage, split.purity, split.coverage) == (0.6, 1, 1, 0.7)
    assert evaluate(reference, points(6)).purity is None


def test_pooled_and_weighted_by_duration():
    right = evaluate(regions((0, 5, "a"), (5, 30, "b")), points(5))
    wrong = evaluate(regions((0, 5, "a"), (5, 10, "b")), points(8))
    assert (right + wrong).f == 0.5
    assert weighted([right, wrong])["f"] == 0.75


rows = st.tuples(st.integers(0, 60), st.integers(0, 20), st.sampled_from(["a", "b", ""]))


@settings(max_examples=200)
@given(st.lists(rows, max_size=7))
def test_any_labels_score_1_against_themselves(drawn):
    labels = regions(*((start / 5, (start + length) / 5, who) for start, length, who in drawn))
    score = evaluate(labels, labels)
    assert (score.f, score.mdr, score.far) == (1, 0, 0)


def test_an_estimates_own_pause_counts_once_but_can_hit_twice():
    estimate = regions((0, 4.1, "A"), (6.9, 9, "B"))
    assert counts(regions((0, 4, "a"), (7, 9, "b")), estimate) == (1, 0, 0)
    assert counts(regions((0, 4, "a"), (4, 7, "silence"), (7, 9, "b")), estimate) == (2, 0, 0)
    assert counts(regions((0, 4, "a"), (4, 9, "b")), estimate) == (1, 1, 0)


def test_evaluate_takes_paths_and_a_score_prints_its_figures(tmp_path):
    (tmp_path / "true.txt").write_text("0\t5\tA\n5\t10\tB\n")
    (tmp_path / "found.txt").write_text("0\t5\tx\n5\t8\ty\n8\t10\tx\n")
    score = evaluate(tmp_path / "true.txt", str(tmp_path / "found.txt"))
    assert str(score) == "Score(F=0.667, precision=0.500, recall=1.000)"
    assert score.der == pytest.approx(0.2)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:'uem' was approximated")
@given(
    *[st.lists(st.tuples(st.integers(0, 60), st.integers(1, 20), st.integers(0, 4)), min_size=1)]
    * 2
)
def test_the_diarization_error_rate_is_pyannotes(true, found):
    from pyannote import core
    from pyannote.metrics.diarization import DiarizationErrorRate

    def ours(rows):
        names = ["silence", *"ABCD"]
        return Annotation(tuple(Segment(a, a + length, names[who]) for a, length, who in rows))

    def theirs(rows):
        turns = core.Annotation()
        for track, (start, length, who) in enumerate(rows):
            if who:
                turns[core.Segment(start, start + length), track] = who
        return turns.support()

    der = evaluate(ours(true), ours(found)).der
    if any(who for *_, who in true):
        assert der == pytest.approx(DiarizationErrorRate()(theirs(true), theirs(found)))
    else:
        assert der is None


def test_an_excerpt_is_scored_over_its_own_stretch():
    whole = regions((0, 10, "A"), (10, 20, "B"), (20, 30, "A"), (30, 40, "B"))
    parts = Segment(15, 20, "1"), Segment(20, 28, "2")
    excerpt = Segmentation(parts, parameters={"start": 15, "end": 28})
    for pair in ((whole, excerpt), (excerpt, whole), (excerpt, Annotation(parts))):
        score = evaluate(*pair)
        assert (score.hits, score.f, score.der) == (1, 1, 0)
