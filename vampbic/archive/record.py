"""The record in an output folder, which ties each result to its audio and settings.

It has a line of JSON for each result, added before the result appears under its name. A result
counts as ours only if its bytes are those of a line, so an interruption at any point is safe.
"""

import hashlib
import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from vampbic.base.paths import absolute, resolved
from vampbic.base.version import __version__
from vampbic.errors import OutputError

NAME = ".vampbic-record.jsonl"
FORMAT = 1


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def settings_stamp(method: str, parameters: Mapping[str, Any], **more: str) -> dict[str, Any]:
    """What the record keeps of how a result was made."""
    return {"version": __version__, "method": method, "parameters": dict(parameters), **more}


class Fingerprint(NamedTuple):
    """An audio file's contents, and the size and times that spare reading them again."""

    sha256: str
    stamp: tuple[int, ...]


class Audio:
    """An audio file, which is read at most once to compare it with fingerprints."""

    def __init__(self, path: Path) -> None:
        status = path.stat()
        self.path, self.stamp = path, (status.st_size, status.st_mtime_ns, status.st_ctime_ns)

    @cached_property
    def fingerprint(self) -> Fingerprint:
        return Fingerprint(digest(self.path), self.stamp)

    def matches(self, known: Fingerprint | None) -> bool:
        return known is not None and (
            known.stamp == self.stamp or known.sha256 == self.fingerprint.sha256
        )


@dataclass(frozen=True)
class Origin:
    """Where a result came from: an analysis with `settings`, or an edited file, its `master`."""

    audio: Fingerprint | None = None
    settings: Mapping[str, Any] | None = None
    master: str | None = None  # That file's name.
    master_sha256: str | None = None


class State(Enum):
    MISSING = auto()
    UNEDITED = auto()  # Its bytes are in the record.
    EDITED = auto()  # Its name is in the record, with other bytes.
    FOREIGN = auto()  # Neither is.


class Found(NamedTuple):
    """What lies at a path. An edited file has the origin of what was last written there."""

    state: State
    origin: Origin = Origin()


class Record:
    """One folder's record, which follows the lines that any run adds to it."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.path = folder, folder / NAME
        self.by_name: dict[Path, dict[str, Origin]] = {}  # Then by the result's SHA-256.
        self.by_bytes: dict[str, dict[str | None, Origin]] = {}  # Then by the audio's.
        self.bytes_read = 0

    def add(self, contents: Mapping[Path, bytes], origin: Origin) -> None:
        entries = (
            {
                "format": FORMAT,
                "result": path.relative_to(self.folder).as_posix(),
                "sha256": hashlib.sha256(data).hexdigest(),
                **asdict(origin),
                "audio": origin.audio and origin.audio._asdict(),
            }
            for path, data in contents.items()
        )
        try:
            with self.path.open("ab") as file:  # In one write, so that two runs can't mix theirs.
                file.write("".join(f"\n{json.dumps(entry)}" for entry in entries).encode())
        except OSError as error:
            raise OutputError(f"can't write {self.path}: {error.strerror}") from None

    def catch_up(self) -> None:
        if not os.path.isfile(self.path) or self.path.stat().st_size == self.bytes_read:
            return
        with self.path.open("rb") as file:
            file.seek(self.bytes_read)
            *lines, last = file.read().split(b"\n")
            self.bytes_read = file.tell()
        for line in lines:
            self._take(line)
        if not self._take(last):  # Another run may be in the middle of it.
            self.bytes_read -= len(last)

    def _take(self, line: bytes) -> bool:
        try:
            entry = json.loads(line)
            if entry["format"] > FORMAT:
                raise OutputError(f"{self.path} was written by a newer vampbic")
            known, sha256 = entry["audio"], entry["sha256"]
            audio = known and Fingerprint(known["sha256"], tuple(known["stamp"]))
            origin = Origin(
                audio, entry["settings"], entry.get("master"), entry.get("master_sha256")
            )
            versions = self.by_name.setdefault(self.folder / entry["result"], {})
        except (ValueError, KeyError, TypeError):  # A line that was cut off.
            return False
        versions.pop(sha256, None)  # So that the latest comes last.
        versions[sha256] = origin
        self.by_bytes.setdefault(sha256, {})[audio and audio.sha256] = origin
        return True


class Records:
    """Tells vampbic's results from other files, by the records in the folders above them."""

    def __init__(self) -> None:
        self.records: dict[Path, Record] = {}

    def inspect(self, path: Path, audio: Audio | None = None) -> Found:
        """`audio` picks the origin of a result that was renamed, where several have its bytes."""
        if not os.path.lexists(path):
            return Found(State.MISSING)
        if not path.is_file():
            return Found(State.FOREIGN)
        sha256 = digest(path)  # Before the records are read: a line precedes its result.
        above = list(self._above(path))
        written = [record.by_name[name] for record, name in above if name in record.by_name]
        for versions in written:
            if sha256 in versions:
                return Found(State.UNEDITED, versions[sha256])
        if written:
            return Found(State.EDITED, next(reversed(written[0].values())))
        for record, _ in above:
            if origins := record.by_bytes.get(sha256):
                own = origins.get(audio.fingerprint.sha256) if audio else None
                return Found(State.UNEDITED, own or next(iter(origins.values())))
        return Found(State.FOREIGN)

    def _above(self, path: Path) -> Iterator[tuple[Record, Path]]:
        """Each record that may know a path, nearest first, and the name that it would know."""
        for name in dict.fromkeys([absolute(path), resolved(path)]):
            for folder in name.parents:
                if folder not in self.records:
                    self.records[folder] = Record(folder)
                self.records[folder].catch_up()
                yield self.records[folder], name
