"""How every hot loop is compiled."""

from collections.abc import Callable
from typing import TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., object])


def kernel(function: Function) -> Function:
    """Compile on first use and cache on disk; threads can run the result side by side."""
    compiled = numba.njit(nogil=True, fastmath={"contract"}, error_model="numpy")(function)
    try:
        compiled.enable_caching()
    except RuntimeError:
        pass  # Neither the installation nor the home folder is writable: compile on each run.
    return cast(Function, compiled)
