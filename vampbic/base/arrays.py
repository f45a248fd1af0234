"""Names for the kinds of array that pass between the layers."""

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]  # (channels, time)
Frames = NDArray[np.float32]  # (time, features)
Floats = NDArray[np.float64]
Indices = NDArray[np.int64]
Mask = NDArray[np.bool_]
