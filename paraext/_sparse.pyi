from paraext.base.arrays import Floats, Ids, Ints

def unit_values(starts: Ints, columns: Ids, weights: Floats) -> Floats: ...
def transpose(
    starts: Ints, columns: Ids, values: Floats, width: int
) -> tuple[Ints, Ids, Floats]: ...
def block(
    starts: Ints,
    columns: Ids,
    values: Floats,
    column_starts: Ints,
    rows: Ids,
    column_values: Floats,
    chosen: Ints,
    begin: int,
    end: int,
) -> Floats: ...
def pairs(
    starts: Ints, columns: Ids, values: Floats, width: int, left: Ints, right: Ints
) -> Floats: ...
def covers(
    starts: Ints,
    columns: Ids,
    values: Floats,
    width: int,
    part_of: Ints,
    covering: Ints,
    covered: Ints,
    reach: int,
) -> Floats: ...
