"""Finite-strain finite elements. This package knows no design and no network."""
