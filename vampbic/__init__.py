"""Find where a recording changes.

Names load on first use, so that importing the package costs nothing.
"""

import importlib
from typing import TYPE_CHECKING

from vampbic.base.version import __version__ as __version__
from vampbic.errors import (
    AudioError,
    LabelError,
    ModelError,
    OutputError,
    SettingsError,
    VampbicError,
)
from vampbic.methods import METHODS
from vampbic.segmentation import Annotation, Curve, Segment, Segmentation

if TYPE_CHECKING:
    from vampbic.adapters import load, save
    from vampbic.evaluation.comparison import compare
    from vampbic.evaluation.metrics import Score, evaluate, weighted
    from vampbic.evaluation.systems import installed_systems
    from vampbic.evaluation.tuning import sweep, tune
    from vampbic.pipeline import segment
    from vampbic.plugin.search_path import plugin_path

__all__ = [
    "METHODS",
    "Annotation",
    "AudioError",
    "Curve",
    "LabelError",
    "ModelError",
    "OutputError",
    "Score",
    "Segment",
    "Segmentation",
    "SettingsError",
    "VampbicError",
    "compare",
    "evaluate",
    "installed_systems",
    "load",
    "plugin_path",
    "save",
    "segment",
    "sweep",
    "tune",
    "weighted",
]

_HOMES = {
    "load": "adapters",
    "save": "adapters",
    "compare": "evaluation.comparison",
    "Score": "evaluation.metrics",
    "evaluate": "evaluation.metrics",
    "weighted": "evaluation.metrics",
    "installed_systems": "evaluation.systems",
    "plugin_path": "plugin.search_path",
    "sweep": "evaluation.tuning",
    "tune": "evaluation.tuning",
    "segment": "pipeline",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'vampbic' has no attribute {name!r}")
        return getattr(importlib.import_module(f"vampbic.{_HOMES[name]}"), name)
