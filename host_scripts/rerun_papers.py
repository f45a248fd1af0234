"""Rerun the two papers' experiments on a labelled folder: tables printed, curves in a picture."""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

import vampbic

PUBLISHED = {"as_published": True}
FEATURES = {
    "MFCC": {},
    "MFCC, energy": {"energy": True},
    "MFCC, Δ": {"derivatives": 1},
    "MFCC, energy, Δ, ΔΔ": {"energy": True, "derivatives": 2},
    "Mel bands": {"features": "mel"},
    "PLP": {"features": "plp"},
    "RASTA-PLP": {"features": "rasta-plp"},
    "Chroma": {"features": "chroma"},
}


def swept(folder: Path, groups: dict[str, list[tuple[str, dict]]]) -> dict:
    """One sweep over the folder, split again into one for each group of trials."""
    whole = vampbic.sweep(folder, [trial for trials in groups.values() for trial in trials])
    parts, first = {}, 0
    for name, trials in groups.items():
        scores = {audio: row[first : first + len(trials)] for audio, row in whole.scores.items()}
        parts[name], first = replace(whole, trials=trials, scores=scores), first + len(trials)
    return parts


def trials(method: str, name: str, values: list[float], **fixed: object) -> list[tuple[str, dict]]:
    return [(method, {name: round(float(value), 3)} | fixed) for value in values]


def cheng_and_wang(folder: Path, picture: Path) -> None:
    """Figures 3 and 5. λ runs past the paper's range, so that every curve reaches equal errors."""
    penalties, alphas = [0.5, 0.7, 0.85, 1, 1.2, 1.5, 2], [0.1, 0.3, 0.5, 0.75, 1, 1.5, 2]
    groups = {
        "sequential, one stage": trials("sequential", "penalty", penalties, stages=1, **PUBLISHED),
        "sequential, two stages": trials("sequential", "penalty", penalties, **PUBLISHED),
    }
    for distance in ("kl2", "glr"):
        groups[f"metric, {distance}"] = trials(
            "metric", "alpha", alphas, distance=distance, **PUBLISHED
        )
    for method in ("chen", "tritschler", "t2"):
        groups[method] = trials(method, "penalty", penalties, **PUBLISHED)
    figure = Figure(figsize=(11, 4.6), layout="constrained")
    three, five = figure.subplots(1, 2, sharey=True)
    print("| Method | MDR where it equals FAR, % |\n|---|---|")
    for number, (name, sweep) in enumerate(swept(folder, groups).items()):
        scores = [sweep.pooled(trial) for trial in range(len(sweep.trials))]
        far, mdr = np.array([(100 * score.far, 100 * score.mdr) for score in scores]).T
        print(f"| {name} | {np.interp(0, mdr - far, mdr, left=np.nan, right=np.nan):.1f} |")
        for plot in [three] * (number < 4) + [five] * (not name.startswith("metric")):
            plot.plot(far, mdr, "o-", color=f"C{number}", label=name)
    for plot, title in ((three, "Figure 3: distances"), (five, "Figure 5: model selection")):
        plot.set(title=title, xlabel="FAR (%)", xlim=(0, 80), ylim=(0, 80))
        plot.legend()
    three.set_ylabel("MDR (%)")
    picture.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(picture, dpi=90)


def thlithi(folder: Path) -> None:
    """Tables 1 and 2, and the features. Scores are weighted by duration, as in the paper."""
    usual = vampbic.METHODS["dcap"].settings({})["penalty"]
    groups = {}
    for label, base, centre in (("as published", PUBLISHED, 1.0), ("scaled", {}, usual)):
        for name, both in (("forward", False), ("bidirectional", True)):
            groups[f"{name}, {label}"] = trials(
                "growing", "penalty", [centre], bidirectional=both, **base
            )
        groups[f"oracle, {label}"] = trials(
            "growing", "penalty", centre * np.linspace(0.8, 1.2, 9), **base
        )
        for voters in (5, 9, 41):
            groups[f"DCAP {voters}, {label}"] = [("dcap", base | {"voters": voters})]
    for name, features in FEATURES.items():
        penalties = [0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5]
        groups[f"{name}, at its best λ"] = trials(
            "growing", "penalty", penalties, **{"energy": False} | features
        )

    print("\n| System | Precision | Recall | F |\n|---|---|---|---|")
    for name, sweep in swept(folder, groups).items():
        oracle = [max(row, key=lambda score: score.f) for row in sweep.scores.values()]
        figures = vampbic.weighted(
            oracle if name.startswith("oracle") else sweep.column(sweep.best)
        )
        print(f"| {name} |", *(f"{100 * value:.1f} |" for value in figures.values()))


if __name__ == "__main__":
    samples = Path(__file__).parents[1] / "sample_audio"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=samples)
    parser.add_argument("--singing", type=Path, help="another folder for the singer-turn paper")
    parser.add_argument("--picture", type=Path, default=Path("out/papers.png"))
    options = parser.parse_args()
    cheng_and_wang(options.folder, options.picture)
    thlithi(options.singing or options.folder)
