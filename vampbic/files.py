"""Finding files, naming their results, and writing without losing anything."""

import os
import secrets
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from vampbic.errors import OutputError

_AUDIO = """.3gp .aac .ac3 .aif .aifc .aiff .amr .ape .au .avi .bwf .caf .dsf .flac .flv .m2ts .m4a
.m4b .m4v .mka .mkv .mov .mp2 .mp3 .mp4 .mpc .mpeg .mpg .mts .mxf .oga .ogg .ogv .opus .rf64 .snd
.sph .spx .ts .tta .w64 .wav .wave .webm .wma .wmv .wv"""
AUDIO_SUFFIXES = frozenset(_AUDIO.split())


def walk(folder: Path, suffixes: Collection[str], failed: Callable[[str], None]) -> Iterator[Path]:
    """The files at any depth that have one of the suffixes, without hidden ones."""
    seen = set()

    def unreadable(error: OSError) -> None:
        failed(f"{error.filename}: {error.strerror}")

    for parent, folders, names in os.walk(folder, onerror=unreadable, followlinks=True):
        seen.add(os.path.realpath(parent))
        folders[:] = sorted(
            name
            for name in folders
            if not name.startswith(".") and os.path.realpath(Path(parent, name)) not in seen
        )
        for name in sorted(names):
            if not name.startswith(".") and Path(name).suffix.lower() in suffixes:
                yield Path(parent, name)


def find_audio(inputs: Iterable[Path], failed: Callable[[str], None]) -> dict[Path, Path]:
    """Each audio file, and the relative name that its results take, before their suffix."""
    found: dict[str, tuple[Path, Path]] = {}
    for given in inputs:
        if not given.is_dir():
            found.setdefault(os.path.abspath(given), (given, Path(given.name)))
            continue
        inside = list(walk(given, AUDIO_SUFFIXES, failed))
        if not inside:
            failed(f"{given}: no audio files in this folder")
        for path in inside:
            found.setdefault(os.path.abspath(path), (path, path.relative_to(given)))

    # Names that clash keep their suffix, and then take as many of their folders as they need.
    def choices(absolute: str, name: Path) -> Iterator[Path]:
        yield name.with_name(name.stem) if name.name else name
        parts = Path(absolute).parts[1:]
        yield from (Path(*parts[-n:]) for n in range(len(name.parts), len(parts) + 1))

    options = {path: choices(absolute, name) for absolute, (path, name) in found.items()}
    names = {path: next(rest) for path, rest in options.items()}
    while True:
        counts = Counter(str(name).casefold() for name in names.values())
        longer = {
            path: next(options[path], name)
            for path, name in names.items()
            if counts[str(name).casefold()] > 1
        }
        if longer.items() <= names.items():
            return names
        names |= longer


def check_writable(path: Path, overwrite: bool = False) -> None:
    """Raise now if writing `path` later would fail, or would replace a file."""
    with _explained(path):
        if path.is_dir():
            raise OutputError(f"{path} is a folder")
        if not overwrite and os.path.lexists(path):
            raise OutputError(f"{path} exists; use --overwrite to replace it")
        path.parent.mkdir(parents=True, exist_ok=True)
        probe = _beside(path)
        try:
            probe.write_bytes(b"\n")
        finally:
            probe.unlink(missing_ok=True)


def write_files(contents: Mapping[Path, bytes], overwrite: bool = False) -> None:
    """Write every file whole, or none of them."""
    drafts = {path: _beside(path) for path in contents}
    try:
        for path, draft in drafts.items():
            check_writable(path, overwrite)
            with _explained(path), draft.open("wb") as file:
                file.write(contents[path])
                file.flush()
                os.fsync(file.fileno())
        for path, draft in drafts.items():
            with _explained(path):
                draft.replace(path)
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def _beside(path: Path) -> Path:
    return path.with_name(f".vampbic-{secrets.token_hex(6)}.tmp")


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except FileExistsError as error:
        raise OutputError(f"can't write {path}: {error.filename} is not a folder") from None
    except OSError as error:
        raise OutputError(f"can't write {path}: {error.strerror}") from None
