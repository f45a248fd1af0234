"""The errors that a user can act on."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

MOST_WARNINGS = 20


class VampbicError(Exception):
    """The root of every error raised here. Its message names the cause."""


class AudioError(VampbicError):
    """Audio that is missing, broken or past a limit."""


class LabelError(VampbicError):
    """A label file that can't be read without guessing."""


class SettingsError(VampbicError, ValueError):
    """An unknown method, parameter or format, or a value out of range."""


class ModelError(VampbicError):
    """The neural model, or what runs it, isn't there."""


class OutputError(VampbicError):
    """A result that can't be written, or would replace a file."""


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Puts a file's name in front of what is wrong with its audio or labels."""
    try:
        yield
    except (AudioError, LabelError) as error:
        raise type(error)(f"{path}: {str(error).removeprefix(f'{path}: ')}") from None


def describe(error: BaseException) -> str:
    """One line for a user, whatever went wrong."""
    if isinstance(error, VampbicError):
        text = str(error)
    elif isinstance(error, OSError) and error.strerror:
        text = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    else:
        text = f"{type(error).__name__}: {error}"
    return " ".join(text.splitlines())


def shortened(warnings: Iterable[str]) -> tuple[str, ...]:
    """The first few, and the last, which may say where the audio ends."""
    distinct = tuple(dict.fromkeys(warnings))
    if len(distinct) <= MOST_WARNINGS:
        return distinct
    first = distinct[: MOST_WARNINGS - 2]
    return (*first, f"there are {len(distinct) - len(first) - 1} more such places", distinct[-1])
