import numpy as np
from numpy.typing import NDArray

from paraext.base.arrays import Floats, Ids, Ints

def symmetrise(directions: NDArray[np.uint8], steps: int) -> NDArray[np.bool_]: ...
def index_cells(a: Ids, a_starts: Ints, b: Ids, b_starts: Ints, words: int) -> tuple[Ids, Ids]: ...
def expect(
    a: Ids,
    a_starts: Ints,
    b: Ids,
    b_starts: Ints,
    weights: Floats,
    slots: Ids,
    lexicon: Floats,
    unlinked: Floats,
    jumps: Floats,
    stay: float,
    hmm: bool,
    avx2: bool,
) -> tuple[Floats, Floats, Floats]: ...
def maximise(keys: Ids, counts: Floats, words: int, prior: float) -> Floats: ...
def decode(
    a: Ids,
    a_starts: Ints,
    b: Ids,
    b_starts: Ints,
    rows: Ints,
    columns: Ids,
    lexicon: Floats,
    unlinked: Floats,
    frequencies: Floats,
    jumps: Floats,
    stay: float,
    threshold: float,
    steps: int,
    avx2: bool,
) -> tuple[Ints, Floats, Ints, Floats, Floats]: ...
