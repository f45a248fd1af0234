"""Finding, decoding and cleaning audio."""
