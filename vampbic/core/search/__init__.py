"""Exact searches by dynamic programming."""
