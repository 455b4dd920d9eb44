"""Established finite-element codes, tuned for speed, that the benchmark is timed against."""
