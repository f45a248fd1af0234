"""As much of Vamp's C interface as it takes to list a library's plugins and to try our own."""

import ctypes
from collections.abc import Iterator
from ctypes import CFUNCTYPE, POINTER, Structure, c_char_p, c_float, c_int, c_uint, c_void_p
from itertools import count, takewhile
from pathlib import Path

API_VERSION = 2


class Feature(Structure):
    _fields_ = (
        ("hasTimestamp", c_int),
        ("sec", c_int),
        ("nsec", c_int),
        ("valueCount", c_uint),
        ("values", POINTER(c_float)),
        ("label", c_char_p),
    )


class FeatureList(Structure):
    _fields_ = (("featureCount", c_uint), ("features", POINTER(Feature)))


class PluginDescriptor(Structure):
    """What we never use is declared only as a pointer."""

    _fields_ = (
        ("vampApiVersion", c_uint),
        *((name, c_char_p) for name in ("identifier", "name", "description", "maker")),
        ("pluginVersion", c_int),
        ("copyright", c_char_p),
        ("parameterCount", c_uint),
        ("parameters", c_void_p),
        ("programCount", c_uint),
        ("programs", c_void_p),
        ("inputDomain", c_int),
        ("instantiate", CFUNCTYPE(c_void_p, c_void_p, c_float)),
        ("cleanup", CFUNCTYPE(None, c_void_p)),
        ("initialise", CFUNCTYPE(c_int, c_void_p, c_uint, c_uint, c_uint)),
        *((name, c_void_p) for name in ("reset", "getParameter", "setParameter")),
        *((name, c_void_p) for name in ("getCurrentProgram", "selectProgram")),
        *((name, c_void_p) for name in ("getPreferredStepSize", "getPreferredBlockSize")),
        *((name, c_void_p) for name in ("getMinChannelCount", "getMaxChannelCount")),
        *((name, c_void_p) for name in ("getOutputCount", "getOutputDescriptor")),
        ("releaseOutputDescriptor", c_void_p),
        ("process", CFUNCTYPE(c_void_p, c_void_p, POINTER(c_void_p), c_int, c_int)),
        ("getRemainingFeatures", CFUNCTYPE(POINTER(FeatureList), c_void_p)),
        ("releaseFeatureSet", c_void_p),
    )


def plugins_in(library: Path) -> Iterator[PluginDescriptor]:
    """This loads the library, so call it in a process that may die."""
    describe = ctypes.CDLL(str(library)).vampGetPluginDescriptor
    describe.restype = POINTER(PluginDescriptor)
    pointers = takewhile(bool, (describe(API_VERSION, index) for index in count()))
    return (pointer.contents for pointer in pointers)
