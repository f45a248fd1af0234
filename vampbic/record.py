"""The record in an output folder, which ties each result to its audio and settings."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from vampbic.errors import OutputError
from vampbic.files import write_files

NAME = ".vampbic-record.jsonl"
FORMAT = 1


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@dataclass(frozen=True)
class Fingerprint:
    """An audio file's contents, and the size and times that spare reading them again."""

    sha256: str
    stamp: tuple[int, ...]

    @classmethod
    def of(cls, path: Path) -> "Fingerprint":
        stamp = _stamp(path)
        return cls(digest(path), stamp)


def _stamp(path: Path) -> tuple[int, ...]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


class Record:
    """A line of JSON for each result, added before the result appears under its name.

    A result counts only if its bytes are those of a line, so an interruption at any point is safe.
    """

    def __init__(self, folder: Path) -> None:
        self.folder, self.path = folder, folder / NAME

    @cached_property
    def entries(self) -> dict[str, list[dict[str, Any]]]:
        """By the digest of the result."""
        entries: dict[str, list[dict[str, Any]]] = {}
        for line in self.path.read_bytes().splitlines() if self.path.is_file() else []:
            with suppress(ValueError, KeyError, TypeError):  # A line that was cut off.
                entry = json.loads(line)
                if entry["format"] > FORMAT:
                    raise OutputError(f"{self.path} was written by a newer vampbic")
                entries.setdefault(entry["sha256"], []).append(entry)
        return entries

    def objection(self, result: Path, audio: Path, settings: Mapping[str, Any]) -> str | None:
        """Why an existing file isn't this audio's result under these settings, if it isn't."""
        entries = self.entries.get(digest(result), [])
        if not entries:
            return "exists, and was edited or written by something else"
        entries = [entry for entry in entries if entry["settings"] == settings]
        if not entries:
            return "was made with other settings or another version"
        known = [entry["audio"] for entry in entries if entry["audio"]]
        if _stamp(audio) in (tuple(a["stamp"]) for a in known):
            return None
        return (
            None if digest(audio) in {a["sha256"] for a in known} else "was made from other audio"
        )

    def write(
        self,
        contents: Mapping[Path, bytes],
        overwrite: bool,
        audio: Fingerprint | None = None,
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        entries = [
            {
                "format": FORMAT,
                "result": str(path.relative_to(self.folder)),
                "sha256": hashlib.sha256(data).hexdigest(),
                "audio": audio and vars(audio),
                "settings": settings,
            }
            for path, data in contents.items()
        ]
        try:
            with self.path.open("a") as file:
                file.write("".join(f"\n{json.dumps(entry)}" for entry in entries))
        except OSError as error:
            raise OutputError(f"can't write {self.path}: {error.strerror}") from None
        write_files(contents, overwrite)


class Records:
    """Recognises vampbic's own unedited results, by the records in the folders above them."""

    def __init__(self) -> None:
        self.records: dict[Path, Record] = {}

    def made(self, path: Path) -> bool:
        sha256, folders = digest(path), path.resolve().parents
        return any(sha256 in self.records.setdefault(f, Record(f)).entries for f in folders)
