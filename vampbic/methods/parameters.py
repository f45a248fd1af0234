"""A parameter, declared once for the library, the command line, the plugin and the docs."""

import math
from dataclasses import dataclass
from typing import Any

from vampbic.errors import SettingsError
from vampbic.segmentation import Value


@dataclass(frozen=True)
class Parameter:
    """The type of `default` is the parameter's type. `published` is the paper's own value."""

    name: str
    default: Value
    help: str
    low: float = 0
    high: float = 1
    unit: str = ""
    choices: tuple[str, ...] = ()
    published: Value | None = None
    tuning: tuple[Value, ...] = ()  # The values that `tune` tries.
    in_plugin: bool = True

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

    @property
    def usual(self) -> str:
        if isinstance(self.default, str):
            return self.default or "none"
        return (
            ("no", "yes")[self.default] if isinstance(self.default, bool) else f"{self.default:g}"
        )

    def parse(self, value: Any) -> Value:
        """The value in this parameter's type, from a number or from text."""
        parsed = self._convert(value)
        if parsed is None:
            raise SettingsError(f"{self.name} must be {self.range}, not {value}")
        return parsed

    def _convert(self, value: Any) -> Value | None:
        if isinstance(self.default, bool):
            return _SWITCH.get(str(value).lower())
        if isinstance(self.default, str):
            return str(value) if value in self.choices or not self.choices else None
        try:
            number = float(value)
        except (TypeError, ValueError):
            number = math.nan
        if not self.low <= number <= self.high:
            return None
        if isinstance(self.default, int):
            return int(number) if number.is_integer() else None
        return number


_SWITCH = dict.fromkeys(("yes", "true", "1"), True) | dict.fromkeys(("no", "false", "0"), False)
