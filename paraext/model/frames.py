"""Links and fragments as flat rows, for sheets and data frames."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from paraext.base.errors import InputError, ModelError

if TYPE_CHECKING:
    import pandas

SIDE = {
    "links": ["doc", "sentence", "text"],
    "fragments": ["doc", "sentence", "start", "end", "text", "resolved"],
}
LAST = {"links": ["score"], "fragments": ["score", "label"]}
COLUMNS = {
    kind: ["group", *(f"{key}_{side}" for side in "ab" for key in SIDE[kind]), *LAST[kind]]
    for kind in SIDE
}


def row_of(kind: str, record: Mapping[str, Any]) -> list[Any]:
    sides = (record[side][key] for side in "ab" for key in SIDE[kind])
    return [record["group"], *sides, *(record[key] for key in LAST[kind])]


def checked_kind(kind: str) -> str:
    if kind not in COLUMNS:
        raise InputError(f"kind must be one of {', '.join(COLUMNS)}, not {kind!r}")
    return kind


def frame(kind: str, rows: Iterable[list[Any]]) -> "pandas.DataFrame":
    try:
        import pandas
    except ImportError:
        raise ModelError("to_pandas needs pandas: pip install 'paraext[pandas]'") from None
    return pandas.DataFrame(list(rows), columns=COLUMNS[kind])
