"""Work in a child process, whose items, progress and errors reach the caller as if it ran here."""

import pickle
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import wait
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from vampbic.errors import VampbicError
from vampbic.processes import children

Result = TypeVar("Result")
Progress = Callable[[float], None]
Send = Callable[[Any], None]


def call_in_child(work: Callable[..., Result], progress: Progress | None) -> Result:
    """Gives `work(progress=...)`, which must pickle by name."""
    with _running(partial(_call, work)) as child:
        while True:
            message = children.expect(child)
            while not wait([message], children.GLANCE).done:
                pass
            is_last, value = _checked(message.result())
            if is_last:
                result: Result = value
                return result
            if progress:
                progress(value)


def iterate_in_child(work: Callable[[], Iterable[Result]]) -> Generator[Result]:
    """The items of `work()`, which must pickle by name. They should follow one another quickly,
    since on Windows Ctrl-C waits for the next."""
    with _running(partial(_iterate, work)) as child:
        children.enlarge_output_pipe(child)
        while not (message := _checked(children.receive(child)))[0]:
            yield message[1]


@contextmanager
def _running(work: Callable[[Send], Any]) -> Iterator[children.Child]:
    with children.running(__name__) as child:
        children.send(child, work)
        try:
            yield child
        except (EOFError, pickle.UnpicklingError):
            raise VampbicError(f"the analysis crashed (status {children.stop(child)})") from None


def _checked(message: tuple[bool, Any] | Exception) -> tuple[bool, Any]:
    if isinstance(message, Exception):
        raise message
    return message


def _call(work: Callable[..., Any], send: Send) -> Any:
    return work(progress=send)


def _iterate(work: Callable[[], Iterable[Any]], send: Send) -> None:
    for item in work():
        send(item)


def main() -> None:
    parent = children.Parent()
    work: Callable[[Send], Any] = next(iter(parent))
    try:
        parent.send((True, work(lambda item: parent.send((False, item)))))
    except Exception as error:
        parent.send(error)
