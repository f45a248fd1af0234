"""Which label file goes with which recording, or with which other label file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from vampbic.adapters import LABEL_SUFFIXES, format_of, without_format
from vampbic.archive.label_files import choose_labels, label_files, partners
from vampbic.archive.record import Records, State
from vampbic.audio.finding import find_audio
from vampbic.base.paths import UserPath
from vampbic.errors import AudioError, LabelError, SettingsError
from vampbic.evaluation.metrics import Score, check_tolerance, evaluate
from vampbic.segmentation import Annotation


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

    candidates = label_files(reference or folder, corpus.failures.append)
    audio_folders = {audio.parent for audio in corpus.names}
    for name, paths in list(candidates.items()):
        if all(_is_our_analysis(path, records) for path in paths):
            del candidates[name]
            if reference or paths[0].parent in audio_folders:  # Not an output folder inside.
                corpus.notes.append(
                    f"{paths[0]} is vampbic's own unedited result, so not a reference"
                )

    pairs = partners(corpus.names.values(), candidates)
    for audio, name in corpus.names.items():
        if name in pairs:
            try:
                path, labels = choose_labels(candidates[pairs[name]], records)
                if not reference and _are_subtitles(path, labels):
                    corpus.notes.append(f"{path} seems to be subtitles; --reference would use it")
                    continue
                corpus.reference_files[audio], corpus.references[audio] = path, labels
                corpus.notes += [f"{path}: {warning}" for warning in labels.warnings]
            except LabelError as error:
                corpus.failures.append(str(error))
        elif pairs:
            corpus.notes.append(f"{audio} has no reference, so it isn't scored")
    unused = sorted(candidates.keys() - set(pairs.values()))
    corpus.notes += [f"{candidates[name][0]} has no audio" for name in unused]
    return corpus


def _are_subtitles(path: Path, labels: Annotation) -> bool:
    """A source's name comes back, and what is said seldom does."""
    is_varied = len({part.label for part in labels}) > 0.8 * len(labels)
    return format_of(path) in ("srt", "vtt") and is_varied


def _is_our_analysis(path: Path, records: Records) -> bool:
    found = records.inspect(path)
    return found.state is State.UNEDITED and not found.origin.master


@dataclass
class Evaluation:
    """The score of each pair of label files, and what couldn't be scored."""

    scores: dict[str, Score] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


def evaluate_paths(reference: Path, estimate: Path, tolerance: float) -> Evaluation:
    """Score two files, or the partners in two folders."""
    check_tolerance(tolerance)
    if reference.exists() and estimate.exists() and reference.is_dir() != estimate.is_dir():
        raise SettingsError("give two files or two folders")
    result, records = Evaluation(), Records()
    if reference.is_dir() and estimate.is_dir():
        pairs = _paired_files(reference, estimate, result.failures)
    else:
        pairs = {reference.name: ([reference], [estimate])}
        result.notes += _passed_over_corrections(reference, records)
    for name, (truths, guesses) in pairs.items():
        try:
            truth, guess = choose_labels(truths, records), choose_labels(guesses, records)
        except LabelError as error:
            result.failures.append(str(error))
            continue
        result.scores[name] = evaluate(truth.labels, guess.labels, tolerance=tolerance)
        result.notes += [f"{path}: {w}" for path, labels in (truth, guess) for w in labels.warnings]
        if truth.path != truths[0]:
            result.notes.append(f"The reference for {name} is {truth.path}, not {truths[0].name}")
    return result


def _paired_files(
    reference: Path, estimate: Path, failures: list[str]
) -> dict[str, tuple[list[Path], list[Path]]]:
    truths, guesses = (label_files(folder, failures.append) for folder in (reference, estimate))
    found = partners(guesses, truths)
    scored = set(found.values())
    failures += [f"{truths[name][0]}: no estimate" for name in truths if name not in scored]
    failures += [f"{guesses[name][0]}: no reference" for name in guesses if name not in found]
    if not truths and not guesses:
        failures.append(f"{reference} and {estimate} hold no label files")
    return {str(name): (truths[found[name]], guesses[name]) for name in guesses if name in found}


def _passed_over_corrections(named: Path, records: Records) -> list[str]:
    """A file that is named is used, but its user should hear of an edited one beside it."""
    if named.suffix.lower() not in LABEL_SUFFIXES or not _is_our_analysis(named, records):
        return []
    beside = (UserPath(f"{without_format(named)}{suffix}") for suffix in LABEL_SUFFIXES)
    return [
        f"{named} is unedited, but {path} was edited; name that to use it as the reference"
        for path in beside
        if records.inspect(path).state is State.EDITED
    ]
