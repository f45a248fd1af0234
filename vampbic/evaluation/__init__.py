"""Scoring against references, tuning, and comparing with other Vamp plugins."""
