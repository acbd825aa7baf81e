import numpy as np
from numpy.typing import NDArray

from paraext.base.arrays import Floats, Ints

def search(
    chances: Floats, left: Ints, right: Ints, fitting: NDArray[np.uint8], most_leakage: float
) -> Ints: ...
def measure(
    spans: Ints,
    values: Floats,
    a_words: Floats,
    b_words: Floats,
    a_vectors: Floats,
    b_vectors: Floats,
) -> Floats: ...
