from paraext.base.arrays import Floats, Ints

def search(
    chances: Floats, left: Ints, right: Ints, most_leakage: float
) -> list[tuple[int, int, float, float]]: ...
def features(
    found: Floats,
    values: Floats,
    left: Ints,
    right: Ints,
    a_words: Floats,
    b_words: Floats,
    a_vectors: Floats,
    b_vectors: Floats,
) -> Floats: ...
