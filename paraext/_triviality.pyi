import numpy as np
from numpy.typing import NDArray

from paraext.base.arrays import Ints

def classify(words: Ints, nodes: Ints, bounds: Ints, spans: Ints) -> NDArray[np.uint8]: ...
