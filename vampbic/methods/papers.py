"""The methods of the two papers, and the baselines with which one of them compares itself."""

from dataclasses import replace

from vampbic.base.streams import StreamSpec
from vampbic.methods.method import Method, Reads
from vampbic.methods.parameters import Parameter

seconds = Parameter.seconds

_SHARED = (
    Parameter(
        "as_published",
        False,
        "Use the paper's own settings where none is given.",
        stage="settings",
    ),
    Parameter(
        "scaled", True, "Scale the penalty to the recording.", published=False, in_plugin=False
    ),
    Parameter("ridge", 0.03, "Added to each variance.", 1e-6, 1, published=1e-6, in_plugin=False),
)


def _paper(
    name: str, title: str, summary: str, coefficients: int, *parameters: Parameter
) -> Method:
    """A method whose class has its name, in a module of that name."""
    kinds = ("mfcc", "mel", "plp", "rasta-plp", "chroma")
    hop = seconds("hop", 0.01, 0.005, 0.1, "The time from one frame to the next.")
    features = (
        Parameter("features", "mfcc", "What describes each frame.", choices=kinds),
        Parameter(
            "coefficients", coefficients, "Cepstra or mel bands in a frame.", 2, 39, in_plugin=False
        ),
        seconds("frame", 0.02, 0.01, 0.25, "The length of a frame."),
        replace(hop, at_most="frame"),
        Parameter("energy", True, "Add each frame's level.", published=False, in_plugin=False),
        Parameter("derivatives", 0, "Add the first, or both, derivatives.", 0, 2, in_plugin=False),
    )
    code, reads = f"papers.{name}.{name.capitalize()}", Reads(StreamSpec("mfcc"), features)
    return Method(name, title, summary, code, (*parameters, *_SHARED), (reads,), from_a_paper=True)


def _penalty(default: float) -> Parameter:
    tuning = tuple(round(default * 2 ** (step / 4), 3) for step in range(-4, 5))
    help = "BIC's penalty weight, λ. Higher finds fewer changes."
    return Parameter("penalty", default, help, 0.01, 20, published=1.0, tuning=tuning)


def _first_window(default: float) -> Parameter:
    window = seconds("min_window", default, 0.1, 60, "The window's first length.")
    return replace(window, at_most="max_window", title="Shortest window")


def _last_window(default: float, low: float, high: float) -> Parameter:
    window = seconds("max_window", default, low, high, "The length at which it starts to slide.")
    return replace(window, title="Longest window")


def _peaks(alpha: float) -> tuple[Parameter, ...]:
    tuning = tuple(round(alpha * 2 ** (step / 2), 3) for step in range(-3, 4))
    distances = ("glr", "kl2", "mahalanobis", "bhattacharyya")
    help = "A peak's least height, in standard deviations."
    return (
        Parameter("distance", "glr", "The distance between windows.", choices=distances),
        Parameter("alpha", alpha, help, 0, 10, tuning=tuning, title="Least peak height"),
        seconds("window", 2, 0.2, 30, "The length of each window."),
        seconds("smoothing", 1, 0, 10, "The span over which the curve is smoothed."),
        _STEP,
    )


_STEP = seconds("step", 0.1, 0.01, 1, "The time between the places tested.")
_MARGIN = replace(
    seconds("margin", 0.7, 0.1, 30, "The least time between changes."),
    fits_twice_in=("max_window",),
)
_GROWING = (
    _first_window(0.8),
    _last_window(5, 0.5, 60),
    seconds("growth", 0.5, 0.05, 10, "How much it grows at a time."),
    seconds("shift", 0.4, 0.05, 10, "How far it slides at a time."),
    _MARGIN,
    seconds("fine_window", 1.2, 0.05, 10, "The window in which a change is placed exactly."),
    replace(_STEP, default=0.05),
    seconds("fine_step", 0.01, 0.005, 1, "The step within the fine window."),
    Parameter("bidirectional", True, "Keep only changes that a backward pass finds too."),
    seconds("tolerance", 0.5, 0.01, 5, "How near two passes' changes must be to agree."),
)
_WINDOW = (_first_window(1), seconds("growth", 1, 0.05, 10, "How much it grows at first."))
_SLIDING = (*_WINDOW, _MARGIN, _STEP, _last_window(15, 1, 120))

PAPERS = (
    _paper(
        "dcap",
        "Singer turns by vote (DCAP)",
        "Keeps the changes that are found at many penalties. After Thlithi and others.",
        12,
        _penalty(0.38),
        Parameter("spread", 0.2, "The penalties' range on either side, as a share.", 0, 0.9),
        Parameter("voters", 41, "How many penalties vote.", 1, 1001),
        Parameter(
            "votes",
            0,
            "Votes that a change needs, or 0 for 15 in 41.",
            high=1001,
            at_most="voters",
            title="Votes needed (0 = automatic)",
        ),
        *_GROWING,
    ),
    _paper(
        "growing",
        "Singer turns by growing window",
        "Widens a window until it holds a change, at one penalty. After Thlithi and others.",
        12,
        _penalty(0.36),
        *_GROWING,
    ),
    _paper(
        "sequential",
        "Changes by sequential search",
        "Compares the start of each stretch with what follows it. After Cheng and Wang.",
        24,
        _penalty(0.2),
        Parameter("stages", 2, "Whether to try one template or two.", 1, 2),
        seconds("window", 12, 1, 120, "The stretch searched at a time."),
        seconds("shift", 2, 0.1, 60, "How far it moves when it holds no change."),
        replace(
            seconds("template", 2, 0.2, 30, "The first template's length."),
            fits_twice_in=("window",),
        ),
        replace(
            seconds("second_template", 3, 0.2, 30, "The second template's length."),
            fits_twice_in=("window",),
        ),
        replace(_STEP, fits_twice_in=("template", "second_template")),
    ),
    _paper(
        "chen",
        "Changes by unlimited window (Chen)",
        "Widens a window without limit until it holds a change. A baseline of Cheng and Wang's.",
        24,
        _penalty(0.25),
        *_WINDOW,
        # The paper has no margin, but 24 MFCCs have no covariance in fewer than 25 frames.
        replace(_MARGIN, published=0.3),
        _STEP,
        seconds("exact_until", 60, 10, 3600, "The window length past which steps get coarser."),
    ),
    _paper(
        "tritschler",
        "Changes by accelerating window (Tritschler)",
        "Widens a window ever faster. An outline of Tritschler and Gopinath's idea.",
        24,
        _penalty(0.25),
        *_SLIDING,
        seconds("retest", 8, 0.1, 120, "How far back from the window's end to test."),
    ),
    _paper(
        "t2",
        "Changes by T-squared test (Zhou)",
        "Picks a change by the means; BIC confirms it. An outline of Zhou and Hansen's idea.",
        24,
        _penalty(0.25),
        *_SLIDING,
    ),
    _paper(
        "metric",
        "Changes by distance peaks",
        "Marks where two adjacent windows differ most. A baseline of Cheng and Wang's.",
        24,
        *_peaks(0.5),
    ),
    _paper(
        "distbic",
        "Changes by confirmed peaks (DISTBIC)",
        "Keeps the distance peaks that BIC confirms. An outline of Delacourt and Wellekens' idea.",
        24,
        _penalty(0.25),
        *_peaks(0.2),
    ),
)
