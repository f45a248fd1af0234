"""Builds the Vamp bridge. Without a C compiler, the package installs without it."""

from setuptools import Extension, setup

bridge = Extension(
    "vampbic.plugin._bridge",
    [f"vampbic/plugin/bridge/{name}.c" for name in ("bridge", "descriptors", "process")],
    depends=[f"vampbic/plugin/bridge/{name}.h" for name in ("abi", "bridge")],
    libraries=["dl", "pthread"],
    extra_compile_args=["-std=c11"],
    optional=True,
)
setup(ext_modules=[bridge])
