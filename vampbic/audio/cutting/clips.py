"""A clip to be cut, and which clips are being written at a given time."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, Protocol, Self, TypeVar


@dataclass(frozen=True, eq=False)
class Clip:
    """Times are seconds of the recording, and the tags have FFmpeg's names."""

    start: float
    end: float
    path: Path
    tags: Mapping[str, str]


class Closable(Protocol):
    def close(self) -> None: ...


Writer = TypeVar("Writer", bound=Closable)


class OpenClips(Generic[Writer]):
    """Has a writer open for each clip while the audio passes through it. Clips may overlap."""

    def __init__(self, clips: Iterable[Clip]) -> None:
        self.waiting = deque(sorted(clips, key=lambda clip: clip.start))
        self.writers: dict[Clip, Writer] = {}

    @property
    def are_done(self) -> bool:
        return not (self.waiting or self.writers)

    def reaching(
        self, time: float, open_writer: Callable[[Clip], Writer]
    ) -> Iterable[tuple[Clip, Writer]]:
        """The clips that start before this time and are still open, with their writers."""
        while self.waiting and self.waiting[0].start < time:
            clip = self.waiting.popleft()
            self.writers[clip] = open_writer(clip)
        return self.writers.items()

    def close_until(self, time: float) -> None:
        for clip in [clip for clip in self.writers if clip.end <= time]:
            self.writers.pop(clip).close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type | None, *_: object) -> None:
        while self.writers:
            try:
                self.writers.popitem()[1].close()
            except Exception:
                if not error:  # Otherwise that one is the cause.
                    raise
