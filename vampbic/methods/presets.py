"""A method with its settings, as `tune` saves them and `segment --preset` takes them."""

import json
from collections.abc import Mapping
from pathlib import Path

from vampbic.base.writing import write_files
from vampbic.errors import SettingsError, describe
from vampbic.methods import Settings, find_method
from vampbic.segmentation import Value

FORMAT = 1


def write_preset(path: Path, method: str, parameters: Mapping[str, Value], overwrite: bool) -> None:
    document = {"format": FORMAT, "method": method, "parameters": dict(parameters)}
    write_files({path: json.dumps(document, indent=2).encode() + b"\n"}, overwrite)


def read_preset(path: Path) -> tuple[str, Settings]:
    try:
        document = json.loads(path.read_bytes())
        if document.get("format", FORMAT) > FORMAT:
            raise SettingsError("it needs a newer vampbic")
        method, parameters = find_method(document["method"]), dict(document["parameters"])
        method.settings(parameters)
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise SettingsError(f"{path} is not a usable preset: {describe(error)}") from None
    return method.name, parameters
