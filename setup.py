"""Builds the Vamp bridge: with this machine's C compiler if that works, and otherwise with Zig's.

VAMPBIC_PLATFORM, which is one of the keys of TARGETS, builds a wheel for another system.
"""

import os
import subprocess
import sys
import sysconfig
import tempfile
from distutils import ccompiler
from distutils.sysconfig import customize_compiler
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.bdist_wheel import bdist_wheel
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

# Zig's name for each wheel's platform.
TARGETS = {
    "manylinux_2_28_x86_64": "x86_64-linux-gnu.2.28",
    "manylinux_2_28_aarch64": "aarch64-linux-gnu.2.28",
    "win_amd64": "x86_64-windows-gnu",
    "macosx_11_0_x86_64": "x86_64-macos.11.0",
    "macosx_11_0_arm64": "aarch64-macos.11.0",
}
CROSS = os.environ.get("VAMPBIC_PLATFORM")
PLATFORM = CROSS or sysconfig.get_platform()
SUFFIX = ".dll" if PLATFORM.startswith("win") else ".dylib" if "macos" in PLATFORM else ".so"
LIBRARIES = ["dl", "pthread"] if SUFFIX == ".so" else []
SOURCES = sorted(path.as_posix() for path in Path("vampbic/plugin/bridge").glob("*.c"))


def compile_natively(library: Path) -> bool:
    """Whether this machine's compiler built it."""
    with tempfile.TemporaryDirectory() as scratch:
        try:
            compiler = ccompiler.new_compiler(force=True)
            customize_compiler(compiler)
            is_microsofts = compiler.compiler_type == "msvc"
            flags = ["/std:c11"] if is_microsofts else ["-std=c11", "-fvisibility=hidden"]
            objects = compiler.compile(SOURCES, scratch, extra_postargs=flags)
            compiler.link_shared_object(objects, str(library), libraries=LIBRARIES)
        except (BaseError, CCompilerError, OSError):
            return False
    return library.exists()


def compile_with_zig(library: Path) -> None:
    """With no target, Zig would use every instruction that this processor has."""
    target = ["-target", TARGETS[CROSS]] if CROSS else ["-mcpu=baseline"]
    flags = ["-std=c11", "-fvisibility=hidden", "-O2", "-s", "-shared", *target]
    with tempfile.TemporaryDirectory() as scratch:  # Zig leaves more files beside a DLL.
        built = Path(scratch, library.name)
        command = [sys.executable, "-m", "ziglang", "cc", *flags, *SOURCES, "-o", built]
        subprocess.run([*command, *(f"-l{name}" for name in LIBRARIES)], check=True)
        library.write_bytes(built.read_bytes())


def needs_zig() -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        return bool(CROSS) or not compile_natively(Path(scratch, f"vampbic{SUFFIX}"))


class BuildBridge(build_ext):
    """The bridge is a plain library, and knows nothing of Python."""

    def get_ext_filename(self, fullname: str) -> str:
        return os.path.join(*fullname.split(".")) + SUFFIX

    def build_extensions(self) -> None:
        library = Path(self.get_ext_fullpath(self.extensions[0].name))
        library.parent.mkdir(parents=True, exist_ok=True)
        library.unlink(missing_ok=True)
        if CROSS or not compile_natively(library):
            compile_with_zig(library)


class WheelForAnyPython(bdist_wheel):
    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", CROSS or super().get_tag()[2]


setup(
    ext_modules=[Extension("vampbic.plugin.bridge.vampbic", SOURCES)],
    cmdclass={"build_ext": BuildBridge, "bdist_wheel": WheelForAnyPython},
    setup_requires=["ziglang>=0.14"] if needs_zig() else [],  # It takes 400 MB.
)
