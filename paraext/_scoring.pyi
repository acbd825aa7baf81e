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
    unevenness: Floats,
    avx2: bool,
) -> Floats: ...
