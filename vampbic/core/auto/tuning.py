"""The constants of `auto` that were tuned. `host_scripts/evidence.py` cross-validates them.

Those in other files follow from a definition or only save time, and weren't searched over.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    """Durations are in seconds, levels in dB under the usual loud level, and penalties in nats."""

    # Loudness. Chosen by F on the tuning corpora.
    gate_db: float = 25.0  # Below this the room is heard more than the source.
    pause_db: float = 30.0  # A full pause.
    inaudible_db: float = 70.0

    # Scenes. Chosen by F on recordings that were joined end to end.
    shortest_scene: float = 60.0
    longest_scene: float = 200.0
    scene_penalty: float = 7000.0  # About what a wholly new set of voices gains.

    # The first partition. These and the next group were chosen by F on the tuning corpora.
    shortest_piece: float = 1.0
    partition_weight: float = 0.16  # BIC's λ/τ, low so that no change is missed.
    embedding_order: float = 1.2  # Its distance against the neighbours, in the order of merging.
    most_clusters: int = 13  # With which resegmentation starts.

    # Resegmentation.
    switch_penalty: float = 62.0  # Half of it in a pause.
    quick_turn: float = 3.3  # In speech with shorter turns than this, a switch costs less.
    reach: float = 0.5  # How far the Gaussians alone may then move a boundary.
    ridge: float = 0.03  # Added to each standardised variance of a cluster's Gaussian.
    prior_frames: int = 30  # Of the whole scene in each Gaussian, so a small one can't fit itself.
    outlier_scale: float = 16.0  # Past this, a block's misfit counts less and less.
    embedding_score: float = 20.0  # For a block, for each unit of cosine with its cluster.
    trust_outside_speech: float = 0.3  # The share of that for choirs and music.
    neighbour_score: float = 2.0  # For a block, for each factor e of links to its cluster.
    neighbour_share: float = 0.0015  # Of all frames, so that a scene's length changes nothing.
    neighbour_embedding: float = 0.5  # The embedding's spread against the MFCCs', among neighbours.

    # The heuristic log-odds that two clusters are two sources: weights of its terms. They were
    # chosen for the fewest errors on the tuning corpora, and cross-validated over recordings.
    threshold: float = 4.45
    affinity_weight: float = 1.3
    embedding_weight: float = 0.85
    soloists_distance: float = 0.085  # Stands in for the embeddings' distance between two soloists.
    separation_weight: float = 2.5
    turn_weight: float = 2.2
    speech_weight: float = 3.0
    solo_weight: float = 1.9
    choir_weight: float = -0.8
    kind_weight: float = 1.5  # For clusters of different kinds.
    long_turn: float = 5.0  # Past this, a turn's length proves nothing more.
    linking_threshold: float = 0.5  # Of d′ times the root of the cosine distance, between scenes.

    # The network heard few real songs, so it takes many for a choir. Chosen on made-up tapes.
    music_prior: float = 2.5

    # pyannote's model. Chosen by F on unedited speech.
    enough_speech: int = 25  # Blocks on which a window's evidence counts in full.
    apart_weight: float = 3.5  # It seldom parts one voice,
    together_weight: float = 1.0  # but often misses that two are different.
    handover_discount: float = 0.7  # Off the penalty of a switch, where the speaker changes.
    clash_penalty: float = 2.0  # For a block that joins another speaker of its window.


TUNING = Tuning()
