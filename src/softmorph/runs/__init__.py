"""Many evaluations: workers and progress."""

from softmorph.runs.progress import show_progress, stage
from softmorph.runs.workers import evaluate_all

__all__ = ["evaluate_all", "show_progress", "stage"]
