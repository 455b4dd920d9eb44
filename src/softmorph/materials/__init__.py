"""From test curves to a fitted law; presets."""

from softmorph.materials.material import Material
from softmorph.materials.sources import PRESETS, fit, load

__all__ = ["PRESETS", "Material", "fit", "load"]
