"""The options that choose a method and its settings, for the commands that analyse audio."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import click

from vampbic.cli.common import PATH
from vampbic.methods import DEFAULT, METHODS
from vampbic.methods.parameters import in_words
from vampbic.methods.presets import read_preset

SHOWN = "by sensitivity shortest sources voices start end channel track as_published model".split()
EPILOG = "`vampbic methods NAME` lists the further options of each method."


def options(command: Callable[..., None]) -> Callable[..., None]:
    """--method, --preset and each parameter of any method. `methods` explains the hidden ones."""
    parameters = {p.name: p for method in METHODS.values() for p in method.parameters}
    for name, p in reversed(parameters.items()):
        flags, text, metavar = p.flag, p.help, None
        if isinstance(p.default, bool):
            flags += "" if name in SHOWN else "/--no-" + p.flag.removeprefix("--")
        else:
            text += f" ({p.range}; default {in_words(p.default)})" if p.default else ""
            metavar = "SECONDS" if p.unit else "PATH" if isinstance(p.default, str) else "N"
            metavar = "|".join(p.choices) or metavar
        option = click.option(
            flags,
            is_flag=not metavar,
            default=None,
            help=text,
            metavar=metavar,
            hidden=name not in SHOWN,
        )
        command = option(command)
    preset = click.option(
        "--preset", type=PATH, metavar="FILE", help="Use the settings that `tune` saved."
    )
    method = click.option(
        "-m", "--method", metavar="NAME", help=f"How to find the changes. Default: {DEFAULT}."
    )
    return method(preset(command))


def chosen(
    method: str | None, preset: Path | None, parameters: Mapping[str, Any]
) -> tuple[str, dict[str, Any]]:
    """The method, and the parameters that were given or are the preset's."""
    saved_method, saved = read_preset(preset) if preset else (method or DEFAULT, {})
    if method and method != saved_method:
        raise click.UsageError(f"{preset} is a preset for {saved_method}, not for {method}")
    return saved_method, saved | {k: value for k, value in parameters.items() if value is not None}
