"""What a method declares: its parameters, the streams that it reads, and where its code is."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import Any, NamedTuple

from vampbic.base.limits import CHANNELS, LONGEST
from vampbic.base.streams import StreamSpec
from vampbic.errors import SettingsError
from vampbic.methods.parameters import Parameter, Stage
from vampbic.segmentation import Value

Settings = dict[str, Value]

_TIME: dict[str, Any] = {"high": LONGEST, "unit": "s", "stage": "audio", "in_plugin": False}
HEARING = (
    Parameter(
        "channel",
        0,
        "The one channel to hear, or 0 for all.",
        high=CHANNELS,
        stage="audio",
        title="Channel (0 = all)",
    ),
    Parameter(
        "track",
        0,
        "The sound track to hear, or 0 for the file's default.",
        high=99,
        stage="audio",
        in_plugin=False,
    ),
    Parameter("start", 0.0, "Where an excerpt starts, such as 90 or 1:30.", **_TIME),
    Parameter("end", 0.0, "Where an excerpt ends, or 0 for the end of the recording.", **_TIME),
)
LABELLING = (
    Parameter(
        "by",
        "source",
        "Whether a segment is one source's turn, one kind of sound, or one item such as a song.",
        choices=("source", "kind", "item"),
        stage="labels",
        title="One segment for each",
    ),
    Parameter(
        "voices",
        "",
        "A folder of example clips, named after the speakers to recognise.",
        stage="labels",
        in_plugin=False,
    ),
)


class Reads(NamedTuple):
    """A stream that a method reads, and the parameters that set its fields of the same names."""

    spec: StreamSpec
    parameters: tuple[Parameter, ...] = ()


@dataclass(frozen=True)
class Method:
    """`code` names a class in `vampbic.core`, which is imported only when the method runs.

    That class is made from the settings of the core stage, and its `find_changes` is given the
    streams, in order.
    """

    name: str
    title: str
    summary: str
    code: str
    own_parameters: tuple[Parameter, ...]
    reads: tuple[Reads, ...]
    from_a_paper: bool = False
    modules: tuple[str, ...] = ()  # What it needs beyond the base install.

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        of_streams = (replace(p, stage="features") for each in self.reads for p in each.parameters)
        return (*self.own_parameters, *of_streams, *HEARING, *LABELLING)

    @property
    def installed(self) -> bool:
        return all(find_spec(module) for module in self.modules)

    @property
    def needs_model(self) -> bool:
        """Whether it reads a stream of a model that has to be fetched."""
        return any(each.spec.features == "activity" for each in self.reads)

    def settings(self, given: Mapping[str, Any]) -> Settings:
        """Every parameter's value: those given, checked, and defaults for the rest."""
        known = {parameter.name: parameter for parameter in self.parameters}
        if unknown := sorted(given.keys() - known.keys()):
            raise SettingsError(
                f"{self.name} has no parameter {unknown[0]}; it has {', '.join(known)}"
            )
        values = {name: known[name].parse(value) for name, value in given.items()}
        as_published = values.get("as_published")
        settings = {
            name: p.published if as_published and p.published is not None else p.default
            for name, p in known.items()
        } | values
        for parameter in known.values():
            _check_limit(parameter, settings)
        if 0 < float(settings["end"]) <= float(settings["start"]):
            raise SettingsError(f"end must be after start, {settings['start']} s")
        if settings["voices"] and settings["by"] != "source":
            raise SettingsError(f"voices names speakers, so it can't go with by {settings['by']}")
        return settings

    def settings_for(self, stage: Stage, settings: Settings) -> dict[str, Any]:
        return {p.name: settings[p.name] for p in self.parameters if p.stage == stage}

    def streams(self, settings: Mapping[str, Any]) -> list[StreamSpec]:
        return [
            replace(spec, **{parameter.name: settings[parameter.name] for parameter in parameters})
            for spec, parameters in self.reads
        ]


def _check_limit(parameter: Parameter, settings: Settings) -> None:
    limits = {parameter.at_most: 1} | dict.fromkeys(parameter.fits_twice_in, 2)
    for other, times in limits.items():
        if other in settings and times * float(settings[parameter.name]) > float(settings[other]):
            half = "half of " if times == 2 else ""
            raise SettingsError(
                f"{parameter.name} must be at most {half}{other}, {settings[other]}"
            )
