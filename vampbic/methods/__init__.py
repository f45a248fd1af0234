"""The table of methods. It imports nothing heavy: a method's code is loaded when it runs."""

from vampbic.errors import SettingsError
from vampbic.methods.automatic import AUTO, CONVERSATION
from vampbic.methods.method import Method, Settings
from vampbic.methods.papers import PAPERS

__all__ = ["DEFAULT", "METHODS", "Method", "Settings", "find_method"]

METHODS = {method.name: method for method in (AUTO, CONVERSATION, *PAPERS)}
DEFAULT = AUTO.name


def find_method(name: str) -> Method:
    if name not in METHODS:
        raise SettingsError(f"there is no method {name}; choose from {', '.join(METHODS)}")
    return METHODS[name]
