"""Gaussian statistics, the distances between them, and calibration."""
