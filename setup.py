"""Builds the Vamp bridge. Without a C compiler, the package installs without it."""

from importlib.metadata import distribution

from setuptools import Extension, setup

bridge = Extension(
    "vampbic.plugin._bridge",
    [f"vampbic/plugin/{name}.c" for name in ("bridge", "descriptors", "process")],
    depends=["vampbic/plugin/bridge.h"],
    include_dirs=[str(distribution("vamphost").locate_file("vamp-plugin-sdk"))],
    libraries=["dl", "pthread"],
    extra_compile_args=["-std=c11"],
    optional=True,
)
setup(ext_modules=[bridge])
