"""Which label file goes with which recording, or with which other label file."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from vampbic.adapters import FORMATS, LABEL_SUFFIXES, format_of, load
from vampbic.errors import AudioError, LabelError, SettingsError
from vampbic.evaluation.metrics import Score, check_tolerance, evaluate
from vampbic.files import AUDIO_SUFFIXES, find_audio, walk
from vampbic.record import Records
from vampbic.segmentation import Annotation

# Of a name's several formats the first is used. RTTM drops silences and MIDI may lose its regions.
PREFERENCE = ("audacity", "svl", "csv", "json", "sv", "rttm", "points", "midi")
Labels = dict[Path, list[Path]]


def label_files(folder: Path, failed: Callable[[str], None]) -> Labels:
    """By relative name without the format's suffix, in order of preference."""
    found: Labels = {}
    paths = walk(folder, LABEL_SUFFIXES, failed)
    for path in sorted(paths, key=lambda path: PREFERENCE.index(format_of(path))):
        suffix = next(s for s in FORMATS[format_of(path)].suffixes if path.name.lower().endswith(s))
        name = path.relative_to(folder).with_name(path.name[: -len(suffix)])
        found.setdefault(name, []).append(path)
    return dict(sorted(found.items()))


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


@dataclass
class Corpus:
    """A folder's recordings with their names, and the references of those that have one."""

    names: Mapping[Path, Path] = field(default_factory=dict)
    references: dict[Path, Annotation] = field(default_factory=dict)
    reference_files: dict[Path, Path] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


def read_corpus(folder: Path, reference: Path | None = None) -> Corpus:
    """References lie beside the audio, or under `reference`."""
    for given in (folder, reference or folder):
        if not given.is_dir():
            raise AudioError(f"{given} is not a folder")
    corpus, records = Corpus(), Records()
    corpus.names = find_audio([folder], corpus.failures.append)
    if not corpus.names:
        raise AudioError(corpus.failures[0])

    labels: Labels = {}
    for name, paths in label_files(reference or folder, corpus.failures.append).items():
        own = [path for path in paths if records.made(path)]
        if (
            own == paths
            and reference is None
            and not any((folder / name).parent == audio.parent for audio in corpus.names)
        ):
            continue  # An output folder inside the audio's.
        if own == paths:
            corpus.notes.append(f"{paths[0]} is vampbic's own unedited result, so not a reference")
        else:
            labels[name] = [path for path in paths if path not in own]

    pairs = partners(corpus.names.values(), labels)
    for audio, name in corpus.names.items():
        if name in pairs:
            try:
                corpus.references[audio] = load(labels[pairs[name]][0])
                corpus.reference_files[audio] = labels[pairs[name]][0]
            except LabelError as error:
                corpus.failures.append(str(error))
        elif pairs:
            corpus.notes.append(f"{audio} has no reference, so it isn't scored")
    unused = sorted(labels.keys() - set(pairs.values()))
    corpus.notes += [f"{labels[name][0]} has no audio" for name in unused]
    return corpus


def evaluate_paths(
    reference: Path, estimate: Path, tolerance: float
) -> tuple[dict[str, Score], list[str]]:
    """Score two files, or the partners in two folders. Also gives what couldn't be scored."""
    check_tolerance(tolerance)
    failures: list[str] = []
    pairs = {reference.name: (reference, estimate)}
    if reference.is_dir() and estimate.is_dir():
        truths, guesses = (label_files(folder, failures.append) for folder in (reference, estimate))
        found = partners(guesses, truths)
        pairs = {str(n): (truths[found[n]][0], guesses[n][0]) for n in guesses if n in found}
        failures += [f"{truths[n][0]}: no estimate" for n in truths if n not in found.values()]
        failures += [f"{guesses[n][0]}: no reference" for n in guesses if n not in found]
        if not truths and not guesses:
            failures.append(f"{reference} and {estimate} hold no label files")
    elif reference.exists() and estimate.exists() and reference.is_dir() != estimate.is_dir():
        raise SettingsError("give two files or two folders")
    scores = {}
    for name, (truth, guess) in pairs.items():
        try:
            scores[name] = evaluate(load(truth), load(guess), tolerance=tolerance)
        except LabelError as error:
            failures.append(str(error))
    return scores, failures
