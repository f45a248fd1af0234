"""Child processes that exchange objects with their parent and never outlive it.

`multiprocessing` would import the user's script again, and leaves helpers behind when killed.
"""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

Child = subprocess.Popen[bytes]


def command(module: str) -> list[str]:
    """The command that calls a module's `main` in this very installation.

    -I keeps out PYTHON* variables and whatever lies in the current folder.
    """
    home = ascii(str(Path(__file__).resolve().parents[1]))
    code = f"import sys; sys.path.append({home}); from {module} import main; main()"
    return [sys.executable, "-I", "-c", code]


@contextmanager
def running(module: str, *arguments: str) -> Iterator[Child]:
    """A child in a session of its own, so that Ctrl-C reaches only the parent."""
    child = subprocess.Popen(
        [*command(module), *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        start_new_session=True,
        pipesize=1 << 20 if sys.platform == "linux" else -1,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
    )
    try:
        yield child
    finally:
        stop(child)


def stop(child: Child) -> int:
    """Kill the child, close its pipes, and give its exit status."""
    child.kill()
    with suppress(BrokenPipeError), child:
        pass
    return child.wait()


def send(child: Child, item: object) -> None:
    assert child.stdin
    _write(child.stdin, item)


def receive(child: Child) -> Any:
    assert child.stdout
    return pickle.load(child.stdout)


class Parent:
    """A child's end. What the child prints from now on goes to standard error."""

    def __init__(self) -> None:
        self.output = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)
        exit_with_parent()

    def send(self, item: object) -> None:
        try:
            _write(self.output, item)
        except BrokenPipeError:
            os._exit(1)

    def __iter__(self) -> Iterator[Any]:
        with suppress(EOFError):
            while True:
                yield pickle.load(sys.stdin.buffer)


def _write(pipe: IO[bytes], item: object) -> None:
    pickle.dump(item, pipe, protocol=5)
    pipe.flush()


def exit_with_parent() -> None:
    parent = os.getppid()

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
