"""Child processes that exchange objects with their parent and never outlive it.

`multiprocessing` would import the user's script again, and leaves helpers behind when killed.
"""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

Child = subprocess.Popen[bytes]


def command(module: str, search_path: Iterable[str]) -> list[str]:
    """The command that calls a module's `main`, with packages from the given folders.

    -I keeps out PYTHON* variables and the current folder. This package's own folder comes last,
    since an editable install is found by a hook that the child may lack.
    """
    folders = [*map(os.path.abspath, search_path), str(Path(__file__).resolve().parents[2])]
    code = f"import sys; sys.path[:] = {folders!a}; from {module} import main; main()"
    return [sys.executable, "-I", "-c", code]


@contextmanager
def running(module: str, *arguments: str) -> Iterator[Child]:
    """A child that sees our packages, in a session of its own, so that Ctrl-C reaches only us."""
    child = subprocess.Popen(
        [*command(module, sys.path), *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        start_new_session=True,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
    )
    try:
        yield child
    finally:
        stop(child)


def enlarge_output_pipe(child: Child) -> None:
    """Only for speed. Linux refuses once a user's pipes hold 64 MiB in all."""
    if sys.platform == "linux" and child.stdout:
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(child.stdout, fcntl.F_SETPIPE_SZ, 1 << 20)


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
