"""Our two declarations of Vamp's structures, against the SDK's header."""

import ctypes
import re
import subprocess
from pathlib import Path

from support import ROOT, needs, sdk_headers
from vampbic.plugin import abi


def sdk_fields():
    """Each structure of the SDK's header with each of its fields."""
    text = Path(sdk_headers(), "vamp", "vamp.h").read_text()
    text = re.sub(r"/\*.*?\*/|//[^\n]*", "", text, flags=re.DOTALL)
    for body, name in re.findall(
        r"typedef (?:struct|union) \w+\s*\{(.*?)\} (\w+);", text, re.DOTALL
    ):
        for declaration in body.split(";")[:-1]:
            yield (
                name,
                (re.search(r"\(\*(\w+)\)", declaration) or re.search(r"(\w+)$", declaration))[1],
            )


def layout(header, folder):
    """Each field's offset and size and its structure's size, and the value of each constant."""
    needs("cc")
    lines = [
        f'printf("{s}.{f} %zu %zu %zu\\n", offsetof({s}, {f}), sizeof(({s} *)0)->{f}, sizeof({s}));'
        for s, f in sdk_fields()
    ]
    constants = "OneSamplePerStep FixedSampleRate VariableSampleRate TimeDomain FrequencyDomain"
    lines += [f'printf("{name} %d\\n", vamp{name});' for name in constants.split()]
    includes = f'#include <stddef.h>\n#include <stdio.h>\n#include "{header}"\n'
    (folder / "layout.c").write_text(includes + "int main(void) {" + "\n".join(lines) + "}")
    subprocess.run(["cc", "layout.c", "-o", "layout"], cwd=folder, check=True)
    rows = map(str.split, subprocess.check_output(folder / "layout", text=True).splitlines())
    return {name: tuple(map(int, numbers)) for name, *numbers in rows}


def test_the_layouts_are_the_sdks(tmp_path):
    theirs = layout(f"{sdk_headers()}/vamp/vamp.h", tmp_path)
    assert len(theirs) > 70
    assert layout(ROOT / "vampbic" / "plugin" / "bridge" / "abi.h", tmp_path) == theirs
    for structure in (abi.Feature, abi.FeatureList, abi.PluginDescriptor):
        for name, _ in structure._fields_:
            field = getattr(structure, name)
            ours = field.offset, field.size, ctypes.sizeof(structure)
            assert theirs[f"Vamp{structure.__name__}.{name}"] == ours
    assert theirs["VampFeatureUnion.v1"][2] == ctypes.sizeof(abi.Feature)
