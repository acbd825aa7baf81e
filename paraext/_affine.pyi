from collections.abc import Callable
from typing import Any

from paraext.base.arrays import Floats, Ints

def align(
    table: Floats,
    rows: Ints | None,
    columns: Ints | None,
    gap: float,
    extend: float,
    mode: int,
    avx2: bool,
    side: int = 0,
) -> tuple[float, Ints]: ...
def score_all(score: Callable[[Any, Any], float], a: list[Any], b: list[Any]) -> Floats: ...
