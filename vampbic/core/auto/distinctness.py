"""The heuristic that says when two clusters are two sources.

ΔBIC grows with the recording, and in the end splits one voice by vowel or register. This measure
doesn't, for it asks what one ordinary turn proves:

    distinctness = d′ · ∛(turn² · gain / τ · √share) · e^(weight · pause)
"""

import numpy as np

from vampbic.base.arrays import Floats, Indices, Mask
from vampbic.core.auto.loudness import pause_depth
from vampbic.core.auto.scene import Scene
from vampbic.core.auto.source_models import held_out_scores, separation
from vampbic.core.runs import run_starts
from vampbic.core.stats import gaussian

PAUSE_REACH = 0.24  # Seconds from a switch within which a pause counts.
MIDDLING_PAUSE = 2 / 3


def distinctness(scene: Scene, labels: Indices) -> Floats:
    """For each two clusters. It is infinite between a cluster and itself."""
    tuning, stats = scene.tuning, gaussian.pooled(scene.blocks, labels)
    sizes, turn_counts = np.maximum(stats[:, 0], 1), np.bincount(labels[run_starts(labels)])
    # Vowels and registers alternate faster than people do.
    mean_turns = np.minimum(sizes * scene.grid.hop / turn_counts, tuning.long_turn)
    turn = np.minimum.outer(mean_turns, mean_turns)
    share = np.minimum.outer(sizes, sizes) / sizes.sum()
    gain = _gain_for_one_frame(stats / sizes[:, None], tuning.ridge).clip(0, tuning.greatest_gain)

    scores = held_out_scores(scene.blocks, labels, tuning)
    result = separation(scene.blocks, labels, scores, tuning)
    result *= np.exp(tuning.pause_weight * _pause_at_switches(scene, labels))
    result *= np.cbrt(turn**2 * gain / scene.tau * np.sqrt(share))
    result[_refrains(scene, gaussian.pooled(scores, labels) / sizes[:, None], mean_turns)] = 0
    np.fill_diagonal(result, np.inf)
    return result


def _gain_for_one_frame(shapes: Floats, ridge: float) -> Floats:
    """The GLR of each two clusters, as if each had a single frame."""
    count = len(shapes)
    gains = gaussian.glr(shapes.repeat(count, axis=0), np.tile(shapes, (count, 1)), ridge)
    return gains.reshape(count, count)


def _pause_at_switches(scene: Scene, labels: Indices) -> Floats:
    """The mean depth of the pauses in which each two clusters take over from each other."""
    depth = pause_depth(scene.level, scene.grid.count(PAUSE_REACH), scene.tuning)
    starts = run_starts(labels)[1:]
    switches, depths = np.zeros((2, labels.max() + 1, labels.max() + 1))
    np.add.at(switches, (labels[starts - 1], labels[starts]), 1)
    np.add.at(depths, (labels[starts - 1], labels[starts]), depth[starts * scene.block_size])
    # One made-up switch steadies the mean of a few.
    return np.asarray((depths + depths.T + MIDDLING_PAUSE) / (switches + switches.T + 1))


def _refrains(scene: Scene, fit: Floats, mean_turns: Floats) -> Mask:
    """Brief turns that another cluster's model finds ordinary are its refrain, not a source."""
    ordinary = np.diag(fit) - fit < scene.tuning.ordinary_fit
    refrain = ordinary & (mean_turns[:, None] < scene.tuning.long_turn / 2)
    return np.asarray(refrain | refrain.T)
