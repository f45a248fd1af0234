"""Tasks run side by side, where one that fails, crashes or hangs costs only itself."""

import math
import pickle
import time
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from vampbic.base.limits import cores
from vampbic.errors import VampbicError, describe
from vampbic.processes import children


class Task(NamedTuple):
    """`work` must pickle by name: a module's function, or a partial of one."""

    work: Callable[[], Any]
    timeout: float = math.inf


class Failure(str):
    """Why a task gave no result."""

    def about(self, path: Path) -> str:
        """The reason, with the file's name in front just once."""
        return f"{path}: " + self.removeprefix(f"{path}: ").removeprefix(f"{path.absolute()}: ")


Results = Generator[tuple[int, Any]]


@dataclass(frozen=True)
class Workers:
    """`count` local processes, by default one a core, or the Dask cluster at `scheduler`."""

    count: int | None = None
    scheduler: str | None = None

    def run(self, tasks: Sequence[Task]) -> Results:
        """Each task's number with its result or its Failure, as they finish."""
        if self.scheduler and tasks:
            return _on_cluster(tasks, self.scheduler)
        return _in_children(tasks, self.count or cores())


def run_tasks(tasks: Sequence[Task], workers: Workers | None) -> Results:
    """As `Workers.run`, or with no workers, one after another in this process."""
    if workers:
        return workers.run(tasks)
    return ((number, attempt(task.work)) for number, task in enumerate(tasks))


def attempt(work: Callable[[], Any]) -> Any:
    try:
        return work()
    except Exception as error:
        return Failure(describe(error))


def _in_children(tasks: Sequence[Task], count: int) -> Results:
    waiting, idle = deque(enumerate(tasks)), list[children.Child]()
    busy: dict[Future[Any], tuple[children.Child, int, float]] = {}
    with ExitStack() as stack:
        while waiting or busy:
            while waiting and len(busy) < count:
                child = idle.pop() if idle else stack.enter_context(children.running(__name__))
                number, task = waiting.popleft()
                children.send(child, task.work)
                busy[children.expect(child)] = child, number, time.monotonic() + task.timeout
            wait(busy, children.GLANCE, FIRST_COMPLETED)
            for reply, (child, number, deadline) in list(busy.items()):
                if reply.done():
                    try:
                        result = reply.result()
                        idle.append(child)
                    except (EOFError, pickle.UnpicklingError):
                        result = Failure(f"crashed (status {children.stop(child)})")
                elif time.monotonic() > deadline:
                    children.stop(child)
                    result = Failure(f"gave no result in {tasks[number].timeout:.0f} s")
                else:
                    continue
                del busy[reply]
                yield number, result


def _on_cluster(tasks: Sequence[Task], address: str) -> Results:
    try:
        import distributed
    except ImportError:
        raise VampbicError(
            '--scheduler needs the cluster extra: pip install ".[cluster]"'
        ) from None
    try:
        client = distributed.Client(address, timeout=15, set_as_default=False)
    except (OSError, ValueError) as error:
        raise VampbicError(f"can't reach the scheduler at {address}: {error}") from None
    with client:
        numbers = {client.submit(_remotely, task, pure=False): n for n, task in enumerate(tasks)}
        for future in distributed.as_completed(list(numbers), loop=client.loop):
            yield numbers.pop(future), attempt(future.result)


def _remotely(task: Task) -> Any:
    """Only a process of its own can be stopped when a task hangs."""
    if task.timeout == math.inf:
        return attempt(task.work)
    return dict(_in_children([task], 1))[0]


def main() -> None:
    parent = children.Parent()
    for work in parent:
        parent.send(attempt(work))
