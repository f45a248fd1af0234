"""A picture: spectrogram, coloured segments and change curve."""

import io
import warnings
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from vampbic.adapters.colours import colours
from vampbic.base.streams import StreamSpec
from vampbic.features import cepstra
from vampbic.features.described import NO_LEVEL
from vampbic.features.files import read_recording
from vampbic.segmentation import Annotation, Segmentation

PICTURE = StreamSpec("mel", 96, frame=0.064, hop=0.032, padded=True)
COLUMNS = 2400


class Picture(Figure):
    """Shows itself in a notebook, which a figure that pyplot didn't make may not."""

    def _repr_png_(self) -> bytes:
        buffer = io.BytesIO()
        with warnings.catch_warnings(action="ignore"):  # About glyphs that the font lacks.
            self.savefig(buffer, format="png")
        return buffer.getvalue()


def write(annotation: Annotation) -> bytes:
    return plot(annotation)._repr_png_()


def plot(annotation: Annotation) -> Picture:
    heard = annotation.source is not None and annotation.source.is_file()
    rows = {
        "sound": 3 * heard,
        "segments": 0.6,
        "curve": 1.3 * isinstance(annotation, Segmentation),
    }
    rows = {name: height for name, height in rows.items() if height}
    figure = Picture(figsize=(12, 0.8 + 0.8 * sum(rows.values())), dpi=100, layout="constrained")
    axes = figure.subplot_mosaic([[n] for n in rows], sharex=True, height_ratios=[*rows.values()])
    duration = max(annotation.duration, 0.01)
    if annotation.source and heard:
        duration = max(duration, _spectrogram(axes["sound"], annotation.source, annotation))
        axes["sound"].set_title(_drawable(annotation.source.name), loc="left", parse_math=False)
    if isinstance(annotation, Segmentation):
        axes["curve"].plot(annotation.curve.times, annotation.curve.values, color="#333", lw=1)
        axes["curve"].set_ylabel("Change")
    _segments(axes["segments"], annotation, duration - annotation.start)
    for name, panel in axes.items():
        colour = "white" if name == "sound" else "#888"
        panel.vlines(
            annotation.boundaries, 0, 1, colour, lw=0.8, transform=panel.get_xaxis_transform()
        )
    panel.set(xlim=(annotation.start, duration), xlabel="Time (minutes:seconds)")
    panel.xaxis.set_major_formatter(FuncFormatter(lambda t, _: f"{t // 60:.0f}:{t % 60:02g}"))
    return figure


def _spectrogram(panel: Axes, audio: Path, annotation: Annotation) -> float:
    """Gives the time at which it ends."""
    start, end = annotation.start, annotation.duration * isinstance(annotation, Segmentation)
    recording = read_recording(audio, [PICTURE], track=annotation.track, start=start, end=end)
    stream = recording.streams[PICTURE]
    frames = np.nan_to_num(stream.frames, nan=NO_LEVEL)
    image = np.maximum.reduceat(frames, range(0, len(frames), len(frames) // COLUMNS + 1)).T
    top = max(float(np.percentile(image, 99.5)), -200)
    extent = (start + stream.grid.origin, start + recording.duration, 0, 1)
    panel.imshow(image, "magma", aspect="auto", origin="lower", extent=extent, clim=(top - 70, top))
    ticks = np.array([250, 500, 1000, 2000, 4000])
    low, high, *mels = np.log1p(np.array([cepstra.LOWEST, cepstra.HIGHEST, *ticks]) / 700)
    panel.set_yticks((np.array(mels) - low) / (high - low), [str(tick) for tick in ticks])
    panel.set_ylabel("Hz")
    return start + recording.duration


def _segments(panel: Axes, annotation: Annotation, duration: float) -> None:
    palette = colours(annotation)
    spans = [(part.start, part.duration) for part in annotation]
    panel.broken_barh(spans, (0, 1), facecolors=[palette[part.label] for part in annotation])
    for part in annotation:
        if part.duration / duration > 0.008 * len(part.label):
            middle = part.start + part.duration / 2
            panel.text(
                middle, 0.5, _drawable(part.label), ha="center", va="center", parse_math=False
            )
    panel.set(ylim=(0, 1), yticks=[])


def _drawable(text: str) -> str:
    """A file name that isn't UTF-8 holds characters that Matplotlib refuses."""
    return text.encode(errors="replace").decode()
