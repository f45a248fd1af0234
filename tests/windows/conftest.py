"""These run only on Windows, or under Wine, where `.ci/windows` runs them."""

import sys

collect_ignore_glob = [] if sys.platform == "win32" else ["test_*.py"]
