from paraext.base.arrays import Floats, Ints

def features(
    places: Ints,
    values: Floats,
    shared: Floats,
    owner: Ints,
    seat: Ints,
    elsewhere: Floats,
    positions: Floats,
    witnesses: Floats,
    lengths: Floats,
    avx2: bool,
) -> Floats: ...
def lower(
    places: Ints,
    preference: Floats,
    owner: Ints,
    taken: float,
    slight: float,
    factor: float,
    scores: Floats,
) -> None: ...
