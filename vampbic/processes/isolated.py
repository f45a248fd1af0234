"""Work in a child process, whose items, progress and errors reach the caller as if it ran here."""

import pickle
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from functools import partial
from itertools import takewhile
from typing import Any, NamedTuple, TypeVar

from vampbic.errors import VampbicError
from vampbic.processes import children

Item = TypeVar("Item")
Result = TypeVar("Result")
Progress = Callable[[float], None]


class Message(NamedTuple):
    """From the child: an item or a share of the progress, and last of all the result."""

    value: Any
    is_last: bool = False


def call_in_child(work: Callable[..., Result], progress: Progress | None) -> Result:
    """Gives `work(progress=...)`, which must pickle by name."""
    with _running(partial(_call, work)) as child:
        while not (message := _awaited(children.expect(child))).is_last:
            if progress:
                progress(message.value)
        result: Result = message.value
        return result


def feed_to_child(work: Callable[[Iterable[Item]], Result], items: Iterable[Item]) -> Result:
    """Gives `work(items)`, which must pickle by name, and needn't take them all."""
    with _running(work) as child:
        children.enlarge(child.stdin)
        answer = children.expect(child)
        for item in takewhile(lambda _: not answer.done(), items):
            children.send(child, item)
        children.end_input(child)
        result: Result = _awaited(answer).value
        return result


def iterate_in_child(work: Callable[[], Iterable[Result]]) -> Generator[Result]:
    """The items of `work()`, which must pickle by name. They should follow one another quickly,
    since on Windows Ctrl-C waits for the next."""
    with _running(partial(_iterate, work)) as child:
        children.enlarge(child.stdout)
        while not (message := _checked(children.receive(child))).is_last:
            yield message.value


@contextmanager
def _running(work: Callable[[children.Parent], Any]) -> Iterator[children.Child]:
    with children.running(__name__) as child:
        children.send(child, work)
        try:
            yield child
        except (EOFError, pickle.UnpicklingError):
            raise VampbicError(f"the analysis crashed (status {children.stop(child)})") from None


def _awaited(message: Future[Any]) -> Message:
    while not wait([message], children.GLANCE).done:
        pass
    return _checked(message.result())


def _checked(message: Message | Exception) -> Message:
    if isinstance(message, Exception):
        raise message
    return message


def _call(work: Callable[..., Any], parent: children.Parent) -> Any:
    return work(progress=lambda share: parent.send(Message(share)))


def _iterate(work: Callable[[], Iterable[Any]], parent: children.Parent) -> None:
    for item in work():
        parent.send(Message(item))


def main() -> None:
    parent = children.Parent()
    parent.take_notices()
    work: Callable[[children.Parent], Any] = next(iter(parent))
    try:
        parent.send(Message(work(parent), is_last=True))
    except Exception as error:
        parent.send(error)
