"""The loss of a design network: equations 5 to 10 of Chen et al."""

from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class DesignLoss:
    alpha: float = 1.0  # for Poisson's ratio
    beta: float = 1.0  # for stress
    gamma: float = 0.5  # against designs that are rescalings of one another

    def __call__(self, poisson_errors: Any, stress_errors: Any, lengths: Any) -> Any:
        """Standardised errors are shaped (design, strain), and lengths (design, parameter)."""
        loss = self.alpha * (poisson_errors**2).mean() + self.beta * (stress_errors**2).mean()
        return loss + self.gamma * scale_loss(lengths) if len(lengths) > 1 else loss


def scale_loss(lengths: Any) -> Any:
    """One over the variance of the ratios of two designs' lengths, averaged over every pair."""
    first, second = np.triu_indices(len(lengths), 1)
    return 1 / (lengths[first] / lengths[second]).var(axis=1).mean()
