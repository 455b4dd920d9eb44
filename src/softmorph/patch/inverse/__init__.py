"""From target curves to a verified design: the network proposes, the solver polishes."""

from softmorph.patch.inverse.search import Method, Search, design

__all__ = ["Method", "Search", "design"]
