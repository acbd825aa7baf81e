import numpy as np
from numpy.typing import NDArray

from paraext.base.arrays import Floats, Ints

def search(
    arrays: tuple[Ints, Ints, Ints, Floats, Floats],
    phrases: Ints,
    phrase_bounds: Ints,
    compatible: NDArray[np.uint8],
    most_leakage: float,
) -> Ints: ...
def describe(
    arrays: tuple[Ints, Ints, Ints, Floats, Floats],
    phrases: Ints,
    candidates: Ints,
    parallel: Floats,
) -> Floats: ...
def choose(places: Ints, words: int, depth: int) -> NDArray[np.bool_]: ...
