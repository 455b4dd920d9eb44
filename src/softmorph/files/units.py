"""The units that tables may use, as factors to mm, N, MPa and plain fractions."""

import unicodedata
from typing import Literal, NamedTuple

Quantity = Literal["length", "force", "stress", "ratio", "time"]

_FACTORS: dict[Quantity, dict[str, float]] = {
    "length": {"mm": 1, "um": 1e-3, "cm": 10, "m": 1e3, "in": 25.4, "inch": 25.4},
    "force": {
        "n": 1, "kn": 1e3, "cn": 1e-2, "mn": 1e-3, "un": 1e-6,
        "g": 9.80665e-3, "gf": 9.80665e-3, "kgf": 9.80665, "lbf": 4.4482216152605,
    },
    "stress": {
        "mpa": 1, "n/mm2": 1, "kpa": 1e-3, "pa": 1e-6, "n/m2": 1e-6, "gpa": 1e3,
        "psi": 6.894757293e-3, "ksi": 6.894757293,
    },
    "ratio": {
        "%": 0.01, "percent": 0.01, "pct": 0.01,
        "-": 1, "1": 1, "fraction": 1, "unitless": 1, "dimensionless": 1,
        "mm/mm": 1, "m/m": 1, "in/in": 1,
    },
    "time": {"s": 1, "sec": 1, "ms": 1e-3, "min": 60},
}  # fmt: skip

EXAMPLES: dict[Quantity, str] = {
    "length": "mm", "force": "N", "stress": "MPa", "ratio": "%", "time": "s",
}  # fmt: skip


class Unit(NamedTuple):
    quantity: Quantity
    factor: float


def parse_unit(text: str) -> Unit | None:
    """Letter case is ignored: nobody here means millipascals or meganewtons."""
    plain = unicodedata.normalize("NFKC", text).casefold().strip("()[] ")
    plain = plain.replace("\N{GREEK SMALL LETTER MU}", "u").replace("^", "").replace(" ", "")
    for quantity, factors in _FACTORS.items():
        if plain in factors:
            return Unit(quantity, factors[plain])
    return None
