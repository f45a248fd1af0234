"""Work in a thread, for a process of our own, which may end without waiting for it."""

import queue
import threading
from collections.abc import Generator, Iterable
from typing import TypeVar

Item = TypeVar("Item")


def ahead(items: Iterable[Item], count: int) -> Generator[Item]:
    """The same items and errors, while a thread makes up to `count` more.

    >>> list(ahead(range(3), 1))
    [0, 1, 2]
    """
    ready = queue.Queue[tuple[Item] | Exception | None](count)

    def make() -> None:
        try:
            for item in items:
                ready.put((item,))
            ready.put(None)
        except Exception as error:
            ready.put(error)

    threading.Thread(target=make, daemon=True).start()
    while (message := ready.get()) is not None:
        if isinstance(message, Exception):
            raise message
        yield message[0]
