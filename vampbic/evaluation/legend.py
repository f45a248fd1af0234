"""What each column of a table of scores means."""

LEGEND = {
    "f": "Precision and recall in one figure, their harmonic mean. 1 is perfect.",
    "f_low": "With f_high, the range in which F would lie on 95 % of such sets of recordings.",
    "precision": "The share of the boundaries found that are true changes.",
    "recall": "The share of the true changes that were found.",
    "mdr": "The share of the changes that were missed, within 1 s.",
    "far": "False alarms, as a share of changes and false alarms together, within 1 s.",
    "timing_error": "How far the hits lie from their changes, in seconds on average.",
    "purity": "Is 1 if no label that was found mixes two sources.",
    "coverage": "Is 1 if no source is spread over two labels.",
    "der": "The diarization error rate: time missed, false or given to the wrong source.",
    "agreement": "The mean F against the other systems. It doesn't say which is right.",
    "times_real_time": "How many times faster than the audio plays, decoding included.",
    "failed": "The recordings on which the system gave no result.",
}
