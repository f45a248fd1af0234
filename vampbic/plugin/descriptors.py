"""What hosts are told about each method, written from its declaration."""

import os
import struct
import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from vampbic.methods import Method
from vampbic.methods.parameters import Parameter
from vampbic.segmentation import Value

MAGIC = "vampbic descriptors 1"
CURVE_RATE = 10.0
PLUGIN_VERSION = 1
ERROR_LABEL = "vampbic error: "  # How the bridge starts the label that reports a failure.


class Launcher(NamedTuple):
    """How a host starts the worker, and the model that `conversation` had at installation."""

    command: Sequence[str]
    model: str = ""

    @classmethod
    def read(cls, descriptor_file: bytes) -> "Launcher | None":
        """The first plugin's command is: Python, -I, -c, code, method, signature and model."""
        fields = os.fsdecode(descriptor_file).split("\0")
        at = fields.index("-I") if "-I" in fields[1:-5] else 0
        return cls(fields[at - 1 : at + 3], fields[at + 5]) if at else None


class Output(NamedTuple):
    identifier: str
    description: str
    values: int
    has_duration: bool
    rate: float  # 0 for features that come at any time.


OUTPUTS = (
    Output(
        "segments",
        "A region for each segment, labelled with who or what is sounding.",
        1,
        True,
        0.0,
    ),
    Output("boundaries", "An instant at each change.", 0, False, 0.0),
    Output("change", "How much the sound changes.", 1, False, CURVE_RATE),
)


def offered(method: Method) -> list[Parameter]:
    return [parameter for parameter in method.parameters if parameter.in_plugin]


def signature(method: Method) -> str:
    """Changes whenever an installed descriptor would give the worker wrong values."""
    meaning = [(p.name, p.unit, p.choices, _host_default(p)) for p in offered(method)], OUTPUTS
    return f"{zlib.crc32(repr(meaning).encode()):08x}"


def _host_default(parameter: Parameter) -> Value:
    """A dialog can't follow "As published", so what that changes starts at 0, for automatic."""
    return parameter.default if parameter.published is None else 0.0


def to_host(parameter: Parameter) -> tuple[float, float, float]:
    """The least, greatest and default value, as a host's floats."""
    if parameter.choices:
        return (
            0.0,
            len(parameter.choices) - 1.0,
            float(parameter.choices.index(str(parameter.default))),
        )
    default = float(_host_default(parameter))
    return min(float(parameter.low), default), float(parameter.high), default


def from_host(parameter: Parameter, value: float) -> Value | None:
    """The value that a host's float stands for, or None where it leaves the choice to us."""
    value = float(f"{value:.6g}")  # Single precision turns 0.1 into 0.100000001.
    if parameter.published is not None and value == 0:
        return None
    if parameter.choices and value in range(len(parameter.choices)):
        return parameter.choices[int(value)]
    return parameter.parse(f"{value:g}")


def descriptor_file(methods: Sequence[Method], launcher: Launcher) -> bytes:
    def encoded(field: object) -> bytes:
        if isinstance(field, float):
            field = int.from_bytes(struct.pack(">f", field), "big")
        return os.fsencode(str(int(field) if isinstance(field, bool) else field)) + b"\0"

    fields = [MAGIC, len(methods), *(f for method in methods for f in _fields(method, launcher))]
    return b"".join(map(encoded, fields))


def _fields(method: Method, launcher: Launcher) -> Iterator[object]:
    """In the order in which descriptors.c reads them."""
    # Audacity folds a maker's menu into "Plugin 1 to 15", so the main methods have their own.
    maker = "vampbic research" if method.from_a_paper else "vampbic"
    command = [*launcher.command, method.name, signature(method), launcher.model]
    yield from (method.name, method.title, method.summary, maker, "AGPL-3.0-or-later")
    yield from (PLUGIN_VERSION, len(command), *command, len(offered(method)))
    for p in offered(method):
        title = p.title or p.name.replace("_", " ").capitalize()
        title += "" if p.published is None else " (0 = automatic)"
        yield from (p.name, title, p.help, p.unit, *to_host(p))
        yield from (not isinstance(p.default, float), len(p.choices), *p.choices)
    yield len(OUTPUTS)
    for output in OUTPUTS:
        # Audacity names the command "Plugin: Output" unless the two names are the same.
        name = method.title if output is OUTPUTS[0] else output.identifier.capitalize()
        yield from (output.identifier, name, *output[1:])


def category_file(methods: Sequence[Method]) -> bytes:
    """Sonic Visualiser's menus."""
    menus = {False: "Segmentation", True: "Segmentation > vampbic research"}
    return "".join(f"vamp:vampbic:{m.name}::{menus[m.from_a_paper]}\n" for m in methods).encode()


def rdf_file(methods: Sequence[Method]) -> bytes:
    """Makes Sonic Visualiser fill and colour the regions. It fails without the doap prefix."""
    lines = [
        "@prefix vamp: <http://purl.org/ontology/vamp/> .",
        "@prefix doap: <http://usefulinc.com/ns/doap#> .",
        "@prefix af: <http://purl.org/ontology/af/> .",
        "@prefix : <http://vamp-plugins.org/rdf/plugins/vampbic#> .",
    ]
    for method in methods:
        plugin, output = f":{method.name}", f":{method.name}_segments"
        lines += [
            f':library vamp:identifier "vampbic" ; vamp:available_plugin {plugin} .',
            f'{plugin} a vamp:Plugin ; vamp:identifier "{method.name}" ; vamp:output {output} .',
            f'{output} vamp:identifier "segments" .',
            f"{output} vamp:computes_event_type af:StructuralSegment .",
        ]
    return "\n".join([*lines, ""]).encode()
