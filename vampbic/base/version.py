"""The version, which results and the record carry."""

__version__ = "0.2.0"
