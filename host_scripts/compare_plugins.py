"""Our plugin and the others, all through one Vamp host, beside Essentia's SBic and ruptures.

The report goes to OUTPUT. FOLDER needs labels beside its audio.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import essentia.standard as es
import numpy as np
import ruptures

import vampbic
from essentia_sbic import boundaries as sbic
from vampbic import Annotation, Score, Segment


def pelt(path: Path) -> list[float]:
    """ruptures' PELT with a Gaussian cost on Essentia's MFCCs, at 0.25 s steps."""
    samples = es.MonoLoader(filename=str(path), sampleRate=16000)()
    taper, spectrum = es.Windowing(type="hamming"), es.Spectrum()
    mfcc = es.MFCC(inputSize=257, sampleRate=16000, highFrequencyBound=8000)
    frames = np.array([mfcc(spectrum(taper(f)))[1] for f in es.FrameGenerator(samples, 512, 400)])
    frames = (frames - frames.mean(axis=0)) / (frames.std(axis=0) + 1e-6)
    search = ruptures.Pelt("normal", min_size=40, jump=10).fit(frames.astype(float))
    parameters = 13 + 13 * 14 / 2
    return [cut / 40 for cut in search.predict(pen=parameters * np.log(len(frames)))[:-1]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder", nargs="?", type=Path, default=Path(__file__).parents[1] / "sample_audio"
    )
    parser.add_argument("-o", "--output", type=Path, default=Path("out/plugins"))
    parser.add_argument("--methods", nargs="+", default=["auto", "dcap", "sequential"])
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as ours:
        install = [sys.executable, "-m", "vampbic", "plugin", "install", "--dir", ours]
        subprocess.run(install, check=True, stdout=subprocess.DEVNULL)
        others = [name for name in vampbic.installed_systems() if ":" in name]
        os.environ["VAMP_PATH"] = os.pathsep.join([ours, *vampbic.plugin_path()])
        systems = [f"vampbic:{name}:segments" for name in options.methods] + others
        comparison = vampbic.compare(options.folder, options.output, systems=systems)
    rows = [(row.name, row.score, row.speed) for row in comparison.rows if row.score]

    references = comparison.corpus.references
    for name, find in (("Essentia SBic", sbic), ("ruptures PELT", pelt)):
        began, total = time.perf_counter(), Score()
        for audio, reference in references.items():
            total += vampbic.evaluate(
                reference, Annotation(tuple(Segment(t, t) for t in find(audio)))
            )
        rows.append((name, total, total.duration / (time.perf_counter() - began)))

    print("| System | F | Precision | Recall | × real time |\n|---|---|---|---|---|")
    for name, score, speed in sorted(rows, key=lambda row: -row[1].f):
        print(
            f"| {name} | {score.f:.2f} | {score.precision:.2f} | {score.recall:.2f} | {speed:.0f} |"
        )
    sys.exit("\n".join(comparison.failures) or None)


if __name__ == "__main__":
    main()
