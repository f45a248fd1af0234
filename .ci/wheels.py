"""Check the wheels that `make wheels` built, and that their dependencies have wheels too.

This is all that can be checked for macOS, which can't be run from Linux.
"""

import os
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import lief
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]
LIBRARIES = {
    "manylinux_2_28_x86_64": ("vampbic.so", "ELF", "X86_64"),
    "manylinux_2_28_aarch64": ("vampbic.so", "ELF", "ARM64"),
    "win_amd64": ("vampbic.dll", "PE", "X86_64"),
    "macosx_11_0_x86_64": ("vampbic.dylib", "MACHO", "X86_64"),
    "macosx_11_0_arm64": ("vampbic.dylib", "MACHO", "ARM64"),
}
# uv's name, the markers' platform and machine, macOS's version, and the minor versions of Python
# that must resolve: first those with Essentia, and then those without.
SYSTEMS = [
    ("x86_64-manylinux_2_28", "linux", "x86_64", 0, [11, 12, 13, 14], []),
    ("aarch64-manylinux_2_28", "linux", "aarch64", 0, [], [11, 12, 13, 14]),
    ("x86_64-pc-windows-msvc", "win32", "AMD64", 0, [], [11, 12, 13, 14]),
    ("aarch64-apple-darwin", "darwin", "arm64", 14, [], [11, 12, 13, 14]),
    ("aarch64-apple-darwin", "darwin", "arm64", 15, [11, 12, 13, 14], []),
    ("x86_64-apple-darwin", "darwin", "x86_64", 12, [], [11, 12, 13]),
    ("x86_64-apple-darwin", "darwin", "x86_64", 13, [11, 12, 13], []),
    ("x86_64-apple-darwin", "darwin", "x86_64", 15, [11, 12, 13], []),
]


def check_library(platform: str) -> None:
    (wheel,) = ROOT.glob(f"dist/*-py3-none-{platform}.whl")
    with zipfile.ZipFile(wheel) as archive, tempfile.TemporaryDirectory() as scratch:
        (name,) = (n for n in archive.namelist() if n.endswith((".so", ".dll", ".dylib")))
        library = lief.parse(archive.extract(name, scratch))
    found = Path(name).name, library.format.name, library.abstract.header.architecture.name
    assert found == LIBRARIES[platform], found
    exported = {function.name.lstrip("_") for function in library.exported_functions}
    assert exported - {"mh_dylib_header", "dso_handle"} == {"vampGetPluginDescriptor"}, exported
    if platform.endswith("arm64"):  # Apple's processors run nothing that isn't signed.
        assert library.has_code_signature
    print(f"{wheel.name}: {' '.join(found)}")


def resolve(target: str, markers: dict[str, str], macos: int, *options: str) -> str:
    """The markers are evaluated here, since uv knows no `platform_release` for another system."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    neural = project["optional-dependencies"]["neural"] * (macos not in (11, 12))
    declared = map(Requirement, project["dependencies"] + neural)
    wanted = [
        f"{r.name}{r.specifier}" for r in declared if not r.marker or r.marker.evaluate(markers)
    ]
    command = [sys.executable, "-m", "uv", "pip", "compile", "-", "--quiet", "--no-header"]
    command += ["--no-python-downloads", *options]
    command += ["--python-platform", target, "--python-version", markers["python_version"]]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": f"{macos}.0"}
    return subprocess.check_output(command, input="\n".join(wanted), text=True, env=environment)


def check_dependencies(
    target: str, system: str, machine: str, macos: int, with_essentia: list[int], without: list[int]
) -> str:
    for minor in with_essentia + without:
        markers = {"sys_platform": system, "platform_machine": machine}
        markers |= {"python_version": f"3.{minor}", "platform_release": f"{macos + 9}.6.0"}
        found = resolve(target, markers, macos, "--only-binary", ":all:")
        # An installer takes the newest release even if it has to compile that.
        assert found == resolve(target, markers, macos), (target, macos, minor)
        assert ("essentia==" in found) == (minor in with_essentia), (target, macos, minor)
    return f"{target} {macos or ''}: resolves to wheels"


def main() -> None:
    for platform in LIBRARIES:
        check_library(platform)
    with ThreadPoolExecutor(len(SYSTEMS)) as pool:
        print(*pool.map(lambda system: check_dependencies(*system), SYSTEMS), sep="\n")


if __name__ == "__main__":
    main()
