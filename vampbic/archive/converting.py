"""Label files, or a folder of them, in another format and with other names."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from vampbic.adapters import FORMATS, load, save, without_format
from vampbic.archive.batch import Outcome
from vampbic.archive.label_files import choose_labels, label_files, partners
from vampbic.archive.record import Records
from vampbic.audio.finding import find_audio
from vampbic.errors import LabelError, SettingsError, VampbicError, describe
from vampbic.segmentation import Annotation


def convert_file(
    path: Path,
    output: Path,
    form: str | None,
    names: Mapping[str, str],
    audio: Path | None,
    overwrite: bool,
) -> Outcome:
    labels = load(path).renamed(names)
    save(_titled(labels, path, audio), output, format=form, audio=audio, overwrite=overwrite)
    return Outcome([output], warnings=[f"{path}: {warning}" for warning in labels.warnings])


def convert_folder(
    folder: Path,
    output: Path,
    form: str,
    names: Mapping[str, str],
    audio: Path | None,
    overwrite: bool,
) -> Outcome:
    """One file for each recording, from its edited one if there is any. The tree is mirrored.

    Each of `names` must occur in some file. `audio` is a folder, paired with this one by name.
    """
    written, warnings, failures = list[Path](), list[str](), list[str]()
    records, found = Records(), {}
    for name, candidates in label_files(folder, failures.append).items():
        try:
            found[name] = choose_labels(candidates, records)
        except LabelError as error:
            failures.append(str(error))
    if not found and not failures:
        raise LabelError(f"{folder}: no label files in this folder")
    used = {name: {part.label for part in each.labels} for name, each in found.items()}
    if missing := [old for old in names if not any(old in own for own in used.values())]:
        raise SettingsError(f"no segment in {folder} is labelled {missing[0]}")
    recordings = (
        {n: path for path, n in find_audio([audio], failures.append).items()} if audio else {}
    )
    pairs = partners(found, recordings)
    for name, (path, labels) in found.items():
        target = output / f"{name}{FORMATS[form].suffixes[0]}"
        own = recordings[pairs[name]] if name in pairs else None
        labels = labels.renamed({old: new for old, new in names.items() if old in used[name]})
        warnings += [f"{path}: {warning}" for warning in labels.warnings]
        warnings += [f"{path}: no recording of this name in {audio}"] * bool(audio and not own)
        try:
            save(_titled(labels, path, own), target, format=form, audio=own, overwrite=overwrite)
            written.append(target)
        except VampbicError as error:
            failures.append(describe(error))
    return Outcome(written, warnings=warnings, failures=failures)


def _titled(labels: Annotation, path: Path, audio: Path | None) -> Annotation:
    """Labels that don't know their recording take it to be named as their file is."""
    return labels if labels.title or audio else replace(labels, name=without_format(path).name)
