from paraext.base.arrays import Floats, Ints

def link(
    words: Ints,
    vectors: Floats,
    bounds: Ints,
    rewordings: Ints,
    first: Floats,
    second: Floats,
    threshold: float,
    avx2: bool,
    keep_features: bool = False,
) -> tuple[Floats, Floats, Floats, Floats | None]: ...
