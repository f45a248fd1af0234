"""The default method, a diarization pipeline: it finds who or what is sounding when.

`method.py` runs the stages, each of which has a file. They weigh the pieces of evidence in
`evidence/`, with the constants in `tuning.py`.

A *frame* is 20 ms of MFCCs. A *block* is 0.1 s, with the statistics of its frames and the
network's outputs. A *scene* is a few minutes that are analysed on their own. A *cluster* is the
blocks of a scene that are taken to come from one source, and `labels` is always the cluster of
each block or frame. A *source* is a voice, a group or a piece of music over the whole recording,
and has one *kind*, such as speech.
"""
