"""The one way kernels are compiled: cached on disk, without the GIL, with IEEE infinities."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    # Reordering sums lets loops use vector instructions; NaN and infinity keep their meaning.
    flags = {"contract", "reassoc", "arcp", "nsz"}
    compiler = numba.njit(cache=True, nogil=True, error_model="numpy", fastmath=flags)
    return cast(Function, compiler(function))
