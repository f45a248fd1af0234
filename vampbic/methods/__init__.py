"""The table of methods. It imports nothing heavy: a method's code is loaded when it runs."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import Any

from vampbic.base.limits import CHANNELS
from vampbic.errors import SettingsError
from vampbic.methods.parameters import Parameter
from vampbic.segmentation import Value

Settings = dict[str, Value]


@dataclass(frozen=True)
class Extraction:
    """One kind of frames. `model` is a file for the kinds that need one."""

    kind: str
    coefficients: int = 0
    window: float = 0.032
    hop: float = 0.02
    energy: bool = False
    derivatives: int = 0
    model: str = ""


VOICE = Extraction("voice", 20)
ACTIVITY_SPAN, ACTIVITY_STRIDE = 500, 125  # In VOICE frames: 10 s windows, one every 2.5 s.
ACTIVITY_SLOTS = ACTIVITY_SPAN // ACTIVITY_STRIDE  # The windows that cover a frame.


@dataclass(frozen=True)
class Method:
    """`code` names a function in `core`, which takes the frames of `needs`, then the settings."""

    name: str
    title: str
    summary: str
    code: str
    parameters: tuple[Parameter, ...]
    modules: tuple[str, ...] = ()  # What it needs beyond the base install.

    @property
    def installed(self) -> bool:
        return all(find_spec(module) for module in self.modules)

    def settings(self, given: Mapping[str, Any]) -> Settings:
        """Every parameter's value: those given, checked, and defaults for the rest."""
        known = {parameter.name: parameter for parameter in self.parameters}
        if unknown := sorted(given.keys() - known.keys()):
            raise SettingsError(
                f"{self.name} has no parameter {unknown[0]}; it has {', '.join(known)}"
            )
        values = {name: known[name].parse(value) for name, value in given.items()}
        published = values.get("as_published")
        settings = {
            p.name: p.published if published and p.published is not None else p.default
            for p in self.parameters
        } | values
        for small, large, times in _ORDER:
            if times * float(settings.get(small, 0)) > float(settings.get(large, "inf")):
                share = "half of " * (times - 1)
                raise SettingsError(f"{small} must be at most {share}{large}, {settings[large]}")
        return settings

    def needs(self, settings: Mapping[str, Any]) -> list[Extraction]:
        """The frames to compute. Every method's labels come from VOICE, which is first."""
        if "features" in settings:
            return [VOICE, Extraction(*(settings[p.name] for p in _features(0, False)))]
        if "model" in settings:
            return [VOICE, Extraction("activity", model=settings["model"])]
        return [VOICE]


# A parameter, one that it must not exceed, and how many times it must fit in that one.
_ORDER = (
    ("min_window", "max_window", 1),
    ("margin", "max_window", 2),
    ("template", "window", 2),
    ("second_template", "window", 2),
    ("step", "template", 2),
    ("step", "second_template", 2),
    ("votes", "voters", 1),
    ("hop", "frame", 1),
)


def _seconds(name: str, default: float, low: float, high: float, help: str) -> Parameter:
    return Parameter(name, float(default), help, low, high, "s", in_plugin=low >= 0.1)


def _penalty(default: float) -> Parameter:
    grid = tuple(round(default * 2 ** (k / 4), 3) for k in range(-4, 5))
    help = "The price of a change, λ. Higher finds fewer."
    return Parameter("penalty", default, help, 0.01, 20, published=1.0, tuning=grid)


def _features(count: int, energy: bool) -> tuple[Parameter, ...]:
    """In the order of Extraction's fields."""
    kinds = ("mfcc", "mel", "plp", "rasta-plp", "chroma")
    return (
        Parameter("features", "mfcc", "What describes each frame.", choices=kinds),
        Parameter(
            "coefficients", count, "Cepstra or mel bands in a frame.", 2, 39, in_plugin=False
        ),
        _seconds("frame", 0.02, 0.01, 0.25, "The length of a frame."),
        _seconds("hop", 0.01, 0.005, 0.1, "The time from one frame to the next."),
        Parameter("energy", energy, "Add each frame's level.", published=False, in_plugin=False),
        Parameter("derivatives", 0, "Add the first, or both, derivatives.", 0, 2, in_plugin=False),
    )


def _paper(count: int, *own: Parameter) -> tuple[Parameter, ...]:
    shared = (
        Parameter("as_published", False, "Use the paper's own settings where none is given."),
        Parameter(
            "scaled", True, "Scale the penalty to the recording.", published=False, in_plugin=False
        ),
        Parameter(
            "ridge", 0.03, "Added to each variance.", 1e-6, 1, published=1e-6, in_plugin=False
        ),
    )
    return (*own, *_features(count, True), *shared, *_HEARING)


_HEARING = (
    Parameter("channel", 0, "The one channel to hear, or 0 for all.", 0, CHANNELS),
    Parameter("track", 0, "The sound track to hear, or 0 for the default.", 0, 99, in_plugin=False),
)
_STEP = _seconds("step", 0.1, 0.01, 1, "The time between the places tested.")
_MARGIN = _seconds("margin", 0.7, 0.1, 30, "The least time between changes.")
_CONTROLS = (
    Parameter(
        "sensitivity",
        0.5,
        "Higher finds more changes.",
        tuning=(0.3, 0.4, 0.45, 0.5, 0.55, 0.6, 0.7),
    ),
    _seconds("shortest", 0.5, 0.1, 600, "No segment is shorter than this."),
    Parameter("sources", 0, "How many voices or other sources there are, or 0 to find out.", 0, 50),
    *_HEARING,
)
_GROWING = (
    _seconds("min_window", 0.8, 0.1, 60, "The window's first length."),
    _seconds("max_window", 5, 0.5, 60, "The length at which it starts to slide."),
    _seconds("growth", 0.5, 0.05, 10, "How much it grows at a time."),
    _seconds("shift", 0.4, 0.05, 10, "How far it slides at a time."),
    _MARGIN,
    _seconds("fine_window", 1.2, 0.05, 10, "The window in which a change is placed exactly."),
    replace(_STEP, default=0.05),
    _seconds("fine_step", 0.01, 0.005, 1, "The step within the fine window."),
    Parameter("bidirectional", True, "Keep only changes that a backward pass finds too."),
    _seconds("tolerance", 0.5, 0.01, 5, "How near two passes' changes must be to agree."),
)
_WINDOW = (
    _seconds("min_window", 1, 0.1, 60, "The window's first length."),
    _seconds("growth", 1, 0.05, 10, "How much it grows at first."),
)
_SLIDING = (
    *_WINDOW,
    _MARGIN,
    _STEP,
    _seconds("max_window", 15, 1, 120, "The length at which it starts to slide."),
)
_DISTANCES = ("glr", "kl2", "mahalanobis", "bhattacharyya")


def _peaks(alpha: float) -> tuple[Parameter, ...]:
    grid = tuple(round(alpha * 2 ** (k / 2), 3) for k in range(-3, 4))
    return (
        Parameter("distance", "glr", "The distance between windows.", choices=_DISTANCES),
        Parameter(
            "alpha", alpha, "A peak's least height, in standard deviations.", 0, 10, tuning=grid
        ),
        _seconds("window", 2, 0.2, 30, "The length of each window."),
        _seconds("smoothing", 1, 0, 10, "The span over which the curve is smoothed."),
        _STEP,
    )


_METHODS = (
    Method(
        "auto",
        "Auto segments",
        "The default. Speech, singing and music, with no tuning.",
        "auto.auto.auto",
        _CONTROLS,
    ),
    Method(
        "conversation",
        "Conversation segments",
        "For unedited interviews, calls and meetings. Adds a neural model to auto.",
        "auto.conversation.conversation",
        (*_CONTROLS, Parameter("model", "", "A local copy of the model.", in_plugin=False)),
        modules=("onnxruntime", "huggingface_hub"),
    ),
    Method(
        "dcap",
        "DCAP segments",
        "Thlithi and others' vote among many penalties.",
        "papers.dcap.dcap",
        _paper(
            12,
            _penalty(0.38),
            Parameter("spread", 0.2, "The penalties' range on either side, as a share.", 0, 0.9),
            Parameter("voters", 41, "How many penalties vote.", 1, 1001),
            Parameter("votes", 0, "Votes that a change needs, or 0 for 15 in 41.", 0, 1001),
            *_GROWING,
        ),
    ),
    Method(
        "growing",
        "Growing window segments",
        "Thlithi and others' growing window, at one penalty.",
        "papers.growing.growing",
        _paper(12, _penalty(0.36), *_GROWING),
    ),
    Method(
        "sequential",
        "Sequential segments",
        "Cheng and Wang's template against a sliding window.",
        "papers.sequential.sequential",
        _paper(
            24,
            _penalty(0.2),
            Parameter("stages", 2, "Whether to try one template or two.", 1, 2),
            _seconds("window", 12, 1, 120, "The stretch searched at a time."),
            _seconds("shift", 2, 0.1, 60, "How far it moves when it holds no change."),
            _seconds("template", 2, 0.2, 30, "The first template's length."),
            _seconds("second_template", 3, 0.2, 30, "The second template's length."),
            _STEP,
        ),
    ),
    Method(
        "chen",
        "Chen segments",
        "Chen and Gopalakrishnan's window that grows without limit.",
        "papers.baselines.chen",
        _paper(
            24,
            _penalty(0.25),
            *_WINDOW,
            # The paper has no margin, but 24 MFCCs have no covariance in fewer than 25 frames.
            replace(_MARGIN, published=0.3),
            _STEP,
            _seconds(
                "exact_until", 60, 10, 3600, "The window length past which steps get coarser."
            ),
        ),
    ),
    Method(
        "tritschler",
        "Tritschler segments",
        "Tritschler and Gopinath's faster-growing window.",
        "papers.baselines.tritschler",
        _paper(
            24,
            _penalty(0.25),
            *_SLIDING,
            _seconds("retest", 8, 0.1, 120, "How far back from the window's end to test."),
        ),
    ),
    Method(
        "t2",
        "T2 segments",
        "Zhou and Hansen's T-squared search, confirmed by BIC.",
        "papers.baselines.t2",
        _paper(24, _penalty(0.25), *_SLIDING),
    ),
    Method(
        "metric",
        "Metric segments",
        "Peaks in a distance between adjacent windows.",
        "papers.metric.metric",
        _paper(24, *_peaks(0.5)),
    ),
    Method(
        "distbic",
        "DISTBIC segments",
        "Delacourt and Wellekens' peaks, confirmed by BIC.",
        "papers.metric.distbic",
        _paper(24, _penalty(0.25), *_peaks(0.2)),
    ),
)
METHODS = {method.name: method for method in _METHODS}
DEFAULT = "auto"


def find_method(name: str) -> Method:
    if name not in METHODS:
        raise SettingsError(f"there is no method {name}; choose from {', '.join(METHODS)}")
    return METHODS[name]
