"""The pieces of evidence, a file each. `base.py` says what a piece may tell."""
