"""The tuned constants of `--by item`. They were chosen on the tapes of `host_scripts/tapes.py`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ItemTuning:
    """Durations are in seconds, and penalties in nats."""

    # A change between talk, applause and music. A block gives up to 6 nats.
    switch_penalty: float = 70.0
    at_a_boundary: float = 0.6  # The share of that where the method found one.
    in_a_gap: float = 0.28  # The share in a gap of 1 s. It falls with the root of the length.
    long_gap: float = 10.0  # So long a gap parts two items, whatever they are.

    # The heuristic log-odds that a new piece of music starts: rounded from a logistic regression.
    gap_weight: float = 6.0
    rest_share: float = 0.8  # Of the longest other gap nearby, which a gap has to outlast.
    embedding_weight: float = 3.0
    kind_weight: float = 5.0
    brevity_weight: float = 6.0  # Against it, for a piece that would be brief.
    brief: float = 30.0
    reach: float = 60.0  # How much of each side is compared: a verse and its chorus.


ITEM_TUNING = ItemTuning()
