"""One call in a child process, whose progress and errors reach the caller as if it ran here."""

import pickle
from collections.abc import Callable
from concurrent.futures import wait
from typing import Any, TypeVar

from vampbic.errors import VampbicError
from vampbic.processes import children

Result = TypeVar("Result")
Progress = Callable[[float], None]


def call_in_child(work: Callable[..., Result], progress: Progress | None) -> Result:
    """Gives `work(progress=...)`, which must pickle by name."""
    with children.running(__name__) as child:
        children.send(child, work)
        while True:
            message = children.expect(child)
            while not wait([message], children.GLANCE).done:
                pass
            try:
                sort, value = message.result()
            except (EOFError, pickle.UnpicklingError):
                raise VampbicError(
                    f"the analysis crashed (status {children.stop(child)})"
                ) from None
            if sort == "error":
                raise value
            if sort == "result":
                result: Result = value
                return result
            if progress:
                progress(value)


def main() -> None:
    parent = children.Parent()
    work: Callable[..., Any] = next(iter(parent))
    try:
        parent.send(("result", work(progress=lambda share: parent.send(("progress", share)))))
    except Exception as error:
        parent.send(("error", error))
