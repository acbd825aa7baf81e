from paraext.base.arrays import Ids, Ints

def extract(
    links: Ints, link_starts: Ints, a_starts: Ints, b_starts: Ints, longest: int
) -> Ids: ...
