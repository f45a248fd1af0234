"""The default method, a diarization pipeline that reads what it needs off the recording.

`method.py` runs the stages, each of which has a file, and `tuning.py` holds their constants.

A *frame* is 20 ms of MFCCs, and a *block* the statistics of 0.1 s of frames. A *scene* is a few
minutes that are analysed on their own. A *cluster* is the blocks of a scene that are taken to
come from one source, and `labels` is always the cluster of each block or frame. A *source* is a
voice, a group or a piece of music over the whole recording.
"""
