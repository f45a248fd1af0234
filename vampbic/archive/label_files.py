"""The label files in a folder: which one speaks for a recording, and whose they are."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from vampbic.adapters import LABEL_SUFFIXES, load, without_format
from vampbic.archive.corrections import Master, by_preference, find_master
from vampbic.archive.record import Records, State
from vampbic.audio.finding import AUDIO_SUFFIXES
from vampbic.base.folders import walk
from vampbic.errors import LabelError, SettingsError
from vampbic.segmentation import Annotation


def label_files(folder: Path, failed: Callable[[str], None]) -> dict[Path, list[Path]]:
    """By relative name without the format's suffix, each name's files in order of preference."""
    found: dict[Path, list[Path]] = {}
    paths = (path for path in walk(folder, failed) if path.suffix.lower() in LABEL_SUFFIXES)
    for path in by_preference(paths):
        found.setdefault(without_format(path).relative_to(folder), []).append(path)
    return dict(sorted(found.items()))


def choose_labels(paths: list[Path], records: Records) -> Master:
    """Of one name's files: an edited result, or else a person's file, or else our own result."""
    if len(paths) == 1:
        return Master(paths[0], load(paths[0]))
    found = {path: records.inspect(path) for path in paths}
    unusable: list[str] = []
    edited = [path for path in paths if found[path].state is State.EDITED]
    if master := find_master(edited, unusable.append):
        return master
    if unusable:
        raise LabelError(unusable[0])
    foreign = [path for path in paths if found[path].state is State.FOREIGN]
    rebuilt = [path for path in paths if found[path].origin.master]
    with_kinds = [path for path in paths if path.suffix in (".json", ".csv")]
    path = [*foreign, *rebuilt, *with_kinds, *paths][0]
    return Master(path, load(path))


def partners(names: Iterable[Path], others: Iterable[Path]) -> dict[Path, Path]:
    """By relative name, else by that without an audio suffix, else by a unique file name."""
    names, others = list(names), list(others)

    def bare(name: Path) -> Path:
        return name.with_suffix("") if name.suffix.lower() in AUDIO_SUFFIXES else name

    pairs = {name: name for name in set(names) & set(others)}
    rules: list[Callable[[Path], object]] = [bare, lambda name: bare(name).name]
    for rule in rules:
        groups: dict[object, tuple[list[Path], list[Path]]] = {}
        for side, (items, taken) in enumerate(((names, set(pairs)), (others, set(pairs.values())))):
            for item in set(items) - taken:
                groups.setdefault(rule(item), ([], []))[side].append(item)
        for mine, theirs in groups.values():
            # a.wav and a.mp3 are one recording; x/a and y/a are two.
            if len(theirs) == 1 and len(set(map(bare, mine))) == 1:
                pairs |= dict.fromkeys(mine, theirs[0])
    return pairs


def labels_for(
    recordings: Mapping[Path, Path], labels: Path, failed: Callable[[str], None]
) -> dict[Path, Annotation]:
    """For recordings with their relative names: one label file's labels, or those in a folder."""
    if not labels.is_dir():
        if len(recordings) > 1:
            raise SettingsError("several recordings need a folder of labels, not one file")
        return dict.fromkeys(recordings, load(labels))
    candidates, records, found = label_files(labels, failed), Records(), {}
    pairs = partners(recordings.values(), candidates)
    for audio, name in recordings.items():
        try:
            if name not in pairs:
                raise LabelError(f"{audio}: no labels of this name in {labels}")
            found[audio] = choose_labels(candidates[pairs[name]], records).labels
        except LabelError as error:
            failed(str(error))
    return found
