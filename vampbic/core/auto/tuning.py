"""Every tuned constant of `auto`. Each was chosen by its F on the spliced tuning corpus."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    """Durations are in seconds, levels in dB under the usual loud level, and penalties in nats."""

    # Loudness.
    gate_db: float = 25.0  # Below this the room is heard more than the source.
    pause_db: float = 30.0  # A full pause.
    inaudible_db: float = 70.0
    shortest_silence: float = 2.0
    longest_click: float = 0.06  # Sound that doesn't end a silence.
    kept_pause: float = 0.2  # How much of a silence stays in the analysis.

    # Scenes.
    shortest_scene: float = 60.0
    longest_scene: float = 200.0
    scene_step: float = 2.0
    scene_penalty: float = 7000.0  # About what a wholly new set of voices gains.

    # The Gaussian of each cluster.
    block: float = 0.1
    ridge: float = 0.03  # Added to each standardised variance.
    prior_frames: int = 30  # Of the whole scene in each model, so a small cluster can't fit itself.
    fold_frames: int = 75  # Held out of a model together.
    cell_frames: int = 25  # About two syllables: the unit on which clusters are told apart.
    least_variance: float = 0.3  # Of a cell's score, which a few cells would understate.

    # The first partition.
    partition_step: float = 0.2
    shortest_piece: float = 0.8
    longest_piece: float = 10.0
    partition_weight: float = 0.13  # BIC's λ/τ, low so that no change is missed.

    # Nearest neighbours.
    neighbour_share: float = 0.0015  # Of all frames, so that a scene's length changes nothing.
    neighbour_distance: float = 2.0  # Closer frames are alike for being one note or word.

    # Resegmentation.
    most_clusters: int = 12
    switch_penalty: float = 75.0  # Half of it in a pause.
    early_switch_share: float = 0.6  # Of that penalty, while clusters are still being merged.

    # Distinctness, the heuristic that stops the merging.
    threshold: float = 7.3
    long_turn: float = 5.0  # Past this, a turn's length proves nothing more.
    greatest_gain: float = 2.5  # Nats a frame. More comes from a narrow cluster, such as one word.
    ordinary_fit: float = 1.0  # Nats a frame within which another model finds a cluster ordinary.
    pause_weight: float = 1.5

    # Linking scenes.
    sample_cells: int = 60  # How many stand for a source, however long it sounds.
    same_source: float = 1.5  # d′ under which two sources are one.

    # Placing boundaries.
    reach: float = 2.0  # How far one may move.
    pause_reward: float = 20.0  # For a pause of 1 s.

    # pyannote's model.
    enough_speech: int = 10  # Blocks on which a window's evidence counts in full.
    spoken_tau: float = 2.4  # The model knows speech, so trust in it fades from this τ
    sung_tau: float = 2.7  # to this one.
    apart_log_odds: float = 2.2  # It seldom parts one voice,
    together_log_odds: float = 0.35  # but often misses that two are different.
    clash_penalty: float = 5.0  # For a block that joins another speaker of its window.
    handover_share: float = 0.4  # Of the windows, which makes a cut in the first partition.


TUNING = Tuning()
