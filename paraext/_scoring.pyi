from paraext.base.arrays import Floats, Ints

def features(
    positions: Ints,
    values: Floats,
    shared: Floats,
    document_of: Ints,
    third_number: Ints,
    elsewhere: Floats,
    progress: Floats,
    third_counts: Floats,
    log_lengths: Floats,
    avx2: bool,
) -> Floats: ...
def lower(
    positions: Ints,
    preference: Floats,
    document_of: Ints,
    clear: float,
    poor: float,
    factor: float,
    scores: Floats,
) -> None: ...
