"""Networks that predict a cell's curves, and propose a cell for given curves."""

from softmorph.patch.surrogate.explanation import Explanation, explain
from softmorph.patch.surrogate.learning import Course, learn
from softmorph.patch.surrogate.model import Model, RecipeName
from softmorph.patch.surrogate.results_table import ResultsTable

__all__ = ["Course", "Explanation", "Model", "RecipeName", "ResultsTable", "explain", "learn"]
