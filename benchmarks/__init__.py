"""Measurements too long or too machine-bound for the tests. Run them with `make bench`."""
