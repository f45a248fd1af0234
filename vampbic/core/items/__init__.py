"""Items: whole songs, announcements and stretches of talk, however many sources each has.

`method.py` parts talk, applause and music, and `songs.py` then parts one piece of music from the
next. Both prefer the places where the sound stops, which `gaps.py` finds. Everything here counts
in the network's blocks of 0.1 s.
"""
