from paraext.base.arrays import Floats, Ints

def cells(
    weights: Floats,
    posterior: Floats,
    inner: tuple[int, int, int, int],
    faint: float,
    candidate: float,
    reach: int,
    margin: int,
) -> tuple[Ints, Floats]: ...
