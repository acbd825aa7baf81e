from paraext.base.arrays import Floats, Ints

def block(
    starts: Ints,
    columns: Ints,
    values: Floats,
    column_starts: Ints,
    rows: Ints,
    column_values: Floats,
    chosen: Ints,
    begin: int,
    end: int,
) -> Floats: ...
def pairs(
    starts: Ints, columns: Ints, values: Floats, width: int, left: Ints, right: Ints
) -> Floats: ...
