"""These run only on Windows, or under Wine, where `.ci/windows` runs them."""

import ctypes
import sys

if sys.platform == "win32":
    # Wine starts its desktop for whoever needs it first, and it keeps that one's pipes open.
    ctypes.windll.user32.GetDesktopWindow()
else:
    collect_ignore_glob = ["test_*.py"]
