"""Find where a recording changes: another speaker, another singer, speech to music.

Start with `segment`, write its result with `save`, and score it with `evaluate`. The public names
are listed in `__init__.pyi`, and load on first use, so that importing the package costs nothing.
"""

import lazy_loader

from vampbic.base.version import __version__ as __version__

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
