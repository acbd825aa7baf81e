from paraext.base.arrays import Floats, Ints

def cover(strengths: Floats, starts: Ints, longest: int) -> Floats: ...
def score(
    first: Ints,
    offsets: Ints,
    start: int,
    stop: int,
    steps: Ints,
    priors: Floats,
    weights: Floats,
    spread: float,
    a: Floats,
    b: Floats,
    top: int,
    left: int,
    products: Floats,
    a_cover: Floats,
    b_cover: Floats,
    out: Floats,
) -> None: ...
def expect(
    first: Ints, offsets: Ints, steps: Ints, scores: Floats, again: float
) -> tuple[float, Floats, float]: ...
def best(first: Ints, offsets: Ints, steps: Ints, scores: Floats, again: float) -> Ints: ...
