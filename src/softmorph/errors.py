"""The two ways a job can fail, and the checks that many inputs share."""

import math
from collections.abc import Collection


class InputError(ValueError):
    """Bad input. The message names the place, the value and the remedy."""


class NoSolutionError(RuntimeError):
    """The input is sound, but the solver could not reach an answer."""


def require_positive(name: str, value: float, *, most: float = math.inf) -> None:
    if not (math.isfinite(value) and value > 0):
        raise InputError(f"{name} is {value:g} and must be a positive number.")
    if value > most:
        raise InputError(f"{name} is {value:g} and must be at most {most:g}.")


def require_choice(name: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise InputError(f"{name} is '{value}' and must be one of: {', '.join(choices)}.")


def require_between(name: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        raise InputError(f"{name} is {value} and must be from {least} to {most}.")
