"""Frames in, boundaries out: no files, no hosts, no printing."""
