"""How every hot loop is compiled."""

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar, cast

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., object])


class _Notice(event.Listener):
    """Explains the wait, once, when one of these kernels isn't in the cache."""

    given = False

    def on_start(self, started: event.Event) -> None:
        if not self.given and started.data["dispatcher"].py_func.__module__.startswith("vampbic."):
            self.given = True
            logging.getLogger("vampbic").warning(
                "Compiling for this machine; later runs skip this."
            )

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _Notice())


def kernel(function: Function) -> Function:
    """Compile on first use and cache on disk; threads can run the result side by side."""
    compiled = numba.njit(nogil=True, fastmath={"contract"}, error_model="numpy")(function)
    with suppress(RuntimeError):  # With no writable folder anywhere, each run compiles.
        compiled.enable_caching()
    return cast(Function, compiled)
