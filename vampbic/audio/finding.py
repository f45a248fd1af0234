"""Which files in a folder are recordings, and what their results are named."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import accumulate
from pathlib import Path

from vampbic.base.folders import walk
from vampbic.base.paths import absolute
from vampbic.errors import AudioError

_SUFFIXES = """.3gp .aac .ac3 .aif .aifc .aiff .amr .ape .asf .au .avi .bwf .caf .dsf .eac3 .flac
.flv .m2ts .m4a .m4b .m4v .mka .mkv .mov .mp2 .mp3 .mp4 .mpc .mpeg .mpg .mts .mxf .oga .ogg .ogv
.opus .rf64 .rm .snd .sph .spx .ts .tta .vob .voc .w64 .wav .wave .webm .wma .wmv .wv"""
AUDIO_SUFFIXES = frozenset(_SUFFIXES.split())


def find_audio(inputs: Iterable[Path], failed: Callable[[str], None]) -> dict[Path, Path]:
    """Each recording, and the relative name that its results take, before their suffix."""
    found: dict[Path, tuple[Path, Path]] = {}
    for given in inputs:
        if not given.is_dir():
            found.setdefault(absolute(given), (given, Path(given.name)))
            continue
        inside = [path for path in walk(given, failed) if _is_recording(path)]
        if not inside:
            failed(f"{given}: no audio files in this folder")
        for path in inside:
            found.setdefault(absolute(path), (path, path.relative_to(given)))
    return _unique_names(
        {path: _possible_names(whole, name) for whole, (path, name) in found.items()}
    )


def _is_recording(path: Path) -> bool:
    """A usual suffix counts even if the file is broken, so that this gets reported."""
    if path.suffix.lower() in AUDIO_SUFFIXES:
        return True

    from vampbic.audio.decoding import read_blocks

    # FFmpeg finds a stray frame of MP3 in all sorts of files, amid what looks like damage.
    warnings: list[str] = []
    try:
        with closing(read_blocks(path, warn=warnings.append)) as blocks:
            heard = accumulate(block.duration for block in blocks if block.samples.any())
            return any(seconds > 1 for seconds in heard) or not warnings
    except AudioError:
        return False


def _possible_names(whole: Path, name: Path) -> Iterator[Path]:
    """Without the suffix, then with it, then with more and more of the folders above."""
    yield name.with_name(name.stem) if name.name else name
    parts = whole.parts[1:]
    yield from (Path(*parts[-count:]) for count in range(len(name.parts), len(parts) + 1))


def _unique_names(choices: dict[Path, Iterator[Path]]) -> dict[Path, Path]:
    """The first choices, except that names which clash move on to their next."""
    names = {path: next(rest) for path, rest in choices.items()}
    while True:
        counts = Counter(str(name).casefold() for name in names.values())
        longer = {
            path: next(choices[path], name)
            for path, name in names.items()
            if counts[str(name).casefold()] > 1
        }
        if longer.items() <= names.items():
            return names
        names |= longer
