"""Child processes that exchange objects with their parent and never outlive it.

`multiprocessing` would import the user's script again, and leaves helpers behind when killed.
"""

import logging
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, NamedTuple

from vampbic.processes.memory import economise

Child = subprocess.Popen[bytes]
PARENT = "VAMPBIC_PARENT"  # On Windows, a launcher stands between a child and its parent.
GLANCE = 0.2  # Seconds. On Windows, Ctrl-C doesn't end a wait.

_APART: dict[str, Any] = {"start_new_session": True}
if sys.platform == "win32":
    _APART = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}


class _Logged(NamedTuple):
    level: int
    text: str


def command(module: str, search_path: Iterable[str]) -> list[str]:
    """The command that calls a module's `main`, with packages from the given folders.

    -I keeps out PYTHON* variables and the current folder. This package's own folder comes last,
    since an editable install is found by a hook that the child may lack.
    """
    folders = [*map(os.path.abspath, search_path), str(Path(__file__).resolve().parents[2])]
    code = f"import sys; sys.path[:] = {folders!a}; from {module} import main; main()"
    return [sys.executable, "-I", "-c", code]


@contextmanager
def running(module: str) -> Iterator[Child]:
    """A child that sees our packages, and is kept apart so that Ctrl-C reaches only us."""
    child = subprocess.Popen(
        command(module, sys.path),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1", PARENT: str(os.getpid())},
        **_APART,
    )
    try:
        yield child
    finally:
        stop(child)


def enlarge(pipe: IO[bytes] | None) -> None:
    """Only for speed. Linux refuses once a user's pipes hold 64 MiB in all."""
    if sys.platform == "linux" and pipe:
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 1 << 20)


def stop(child: Child) -> int:
    """Kill the child, close its pipes, and give its exit status."""
    child.kill()
    with suppress(OSError), child:
        pass
    return child.wait()


def send(child: Child, item: object) -> None:
    """That a child is dead shows when it is next listened to."""
    assert child.stdin
    with suppress(OSError):
        _write(child.stdin, item)


def end_input(child: Child) -> None:
    assert child.stdin
    with suppress(OSError):
        child.stdin.close()


def receive(child: Child) -> Any:
    """Its next item. What it has logged until then goes to our own logger."""
    assert child.stdout
    while isinstance(item := pickle.load(child.stdout), _Logged):
        logging.getLogger("vampbic").log(item.level, "%s", item.text)
    return item


def expect(child: Child) -> Future[Any]:
    """Its next item, read by a thread, since Windows can't wait on a pipe with a timeout."""
    future = Future[Any]()

    def read() -> None:
        try:
            future.set_result(receive(child))
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=read, daemon=True).start()
    return future


class Parent:
    """A child's end."""

    def __init__(self) -> None:
        self.input, self.output = own_standard_streams()
        exit_with_parent(int(os.environ[PARENT]))
        economise()
        self.lock = threading.Lock()

    def take_notices(self) -> None:
        """From now on, what is logged here is logged in the parent instead."""

        def forward(record: logging.LogRecord) -> bool:
            self.send(_Logged(record.levelno, record.getMessage()))
            return False

        logging.getLogger("vampbic").addFilter(forward)

    def send(self, item: object) -> None:
        try:
            with self.lock:
                _write(self.output, item)
        except OSError:
            os._exit(1)

    def __iter__(self) -> Iterator[Any]:
        with suppress(EOFError):
            while True:
                yield pickle.load(self.input)


def _write(pipe: IO[bytes], item: object) -> None:
    pickle.dump(item, pipe, protocol=5)
    pipe.flush()


def own_standard_streams() -> tuple[IO[bytes], IO[bytes]]:
    """Standard input and output, for the caller alone. What is printed from now on goes elsewhere.

    On Windows, a library that looks at standard input as it loads would wait for our read to end.
    """
    streams = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "r+b") as nothing:
        os.dup2(nothing.fileno(), 0)
        os.dup2(2 if sys.stderr else nothing.fileno(), 1)
    return streams


def exit_with_parent(parent: int) -> None:
    def watch() -> None:
        if sys.platform == "win32":
            import _winapi

            with suppress(OSError):  # It has gone already.
                handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, parent)
                _winapi.WaitForSingleObject(handle, _winapi.INFINITE)
        else:
            while os.getppid() == parent:
                time.sleep(GLANCE)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
