"""A parameter, declared once for the library, the command line, the plugin and the docs."""

import math
from dataclasses import dataclass
from typing import Any, Literal

from vampbic.base.times import seconds
from vampbic.errors import SettingsError
from vampbic.segmentation import Value

Stage = Literal["settings", "audio", "features", "core", "labels"]
_SWITCH = dict.fromkeys(("yes", "true", "1"), True) | dict.fromkeys(("no", "false", "0"), False)


@dataclass(frozen=True)
class Parameter:
    """The type of `default` is the parameter's type, and a number lies from `low` to `high`."""

    name: str
    default: Value
    help: str
    low: float = 0
    high: float = 1
    unit: str = ""
    choices: tuple[str, ...] = ()
    published: Value | None = None  # The paper's own value, where that isn't the default.
    tuning: tuple[Value, ...] = ()  # The values that `tune` tries.
    at_most: str = ""  # Another parameter, where the method has it.
    fits_twice_in: tuple[str, ...] = ()  # Likewise.
    stage: Stage = "core"  # Which part of the pipeline takes it.
    title: str = ""  # Its name in an editor's dialog, where `name` won't do.
    in_plugin: bool = True

    @classmethod
    def seconds(cls, name: str, default: float, low: float, high: float, help: str) -> "Parameter":
        """A duration. The finest are left out of dialogs, whose sliders are too coarse."""
        return cls(name, float(default), help, low, high, "s", in_plugin=low >= 0.1)

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def range(self) -> str:
        if isinstance(self.default, bool):
            return "yes or no"
        if self.choices:
            return "one of " + ", ".join(self.choices)
        if isinstance(self.default, str):
            return "a path"
        whole = "a whole number from " if isinstance(self.default, int) else ""
        return f"{whole}{self.low:g} to {self.high:g} {self.unit}".strip()

    def parse(self, value: Any) -> Value:
        """The value in this parameter's type, from a number or from text."""
        parsed = self._convert(value)
        if parsed is None:
            example = " (such as 90 or 1:30)" * (self.unit == "s" and self.stage == "audio")
            raise SettingsError(f"{self.name} must be {self.range}{example}, not {value}")
        return parsed

    def _convert(self, value: Any) -> Value | None:
        if isinstance(self.default, bool):
            return _SWITCH.get(str(value).lower())
        if isinstance(self.default, str):
            return str(value) if value in self.choices or not self.choices else None
        try:
            is_clock = self.unit == "s" and ":" in str(value)
            number = float(seconds(value) if is_clock else value)  # type: ignore[arg-type]
        except (TypeError, ValueError):
            number = math.nan
        if not self.low <= number <= self.high:
            return None
        if isinstance(self.default, int):
            return int(number) if number.is_integer() else None
        return number


def in_words(value: Value) -> str:
    """A value as a user would type it."""
    if isinstance(value, str):
        return value or "none"
    return ("no", "yes")[value] if isinstance(value, bool) else f"{value:g}"
