from paraext.base.arrays import Floats, Ints

def measure(
    arrays: tuple[Ints, Ints, Ints, Floats, Floats],
    vectors: Floats,
    links: Ints,
    spans: Ints,
    most_leakage: float,
) -> Floats: ...
def explained(arrays: tuple[Ints, Ints, Ints, Floats, Floats]) -> Floats: ...
