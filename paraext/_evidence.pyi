from paraext.base.arrays import Floats, Ints

def cells(
    similarity: Floats,
    edges: Ints,
    corner: tuple[int, int],
    inner: tuple[int, int, int, int],
    order: tuple[float, float, float, float],
    faint: float,
    candidate: float,
    margin: int,
    avx2: bool,
) -> tuple[Ints, Floats]: ...
