"""Links, fragments, segments and coverage as flat rows, for sheets and data frames."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, get_args

from paraext.base.errors import InputError, ModelError

if TYPE_CHECKING:
    import pandas

FrameKind = Literal["links", "fragments", "segments", "coverage"]
COVERAGE_COLUMNS = "group", "doc", "sentence", "text", "covered", "missing", "partners"
SIDE = {
    "links": ["doc", "sentence", "text"],
    "fragments": ["doc", "sentence", "start", "end", "text", "resolved"],
    "segments": ["doc", "sentences", "text"],
}
LAST = {"links": ["score"], "fragments": ["score", "label"], "segments": ["score"]}
# What the meaning check adds, where it ran.
JUDGEMENT_KEYS = dict.fromkeys(SIDE, ["meaning", "relation", "wording", "conflicts"])  # noqa: RUF024
JUDGEMENT_KEYS["fragments"] = ["relation", "wording"]


def columns_of(kind: str) -> list[str]:
    """Name the columns of a sheet of this kind of record."""
    if kind == "coverage":
        return list(COVERAGE_COLUMNS)
    sides = (f"{key}_{side}" for side in "ab" for key in SIDE[kind])
    return ["group", *sides, *LAST[kind], *JUDGEMENT_KEYS[kind]]


def row_of(kind: str, record: Mapping[str, Any]) -> list[Any]:
    """Flatten a record into those columns, with None for what was not judged."""
    if kind == "coverage":
        partners = "; ".join(
            "{doc} {sentence} ({score:.2f})".format(**partner) for partner in record["partners"]
        )
        return [*(record[key] for key in COVERAGE_COLUMNS[:-2]), missing_text(record), partners]
    sides = (record[side][key] for side in "ab" for key in SIDE[kind])
    if record.get("conflicts") is not None:
        record = {**record, "conflicts": conflicts_text(record)}
    return [record["group"], *sides, *map(record.get, LAST[kind] + JUDGEMENT_KEYS[kind])]


def missing_text(record: Mapping[str, Any]) -> str:
    """Write a coverage record's missing spans on one line."""
    return " … ".join(record["text"][start:end] for start, end in record["missing"])


def conflicts_text(record: Mapping[str, Any]) -> str:
    """Write a record's conflicts for a cell, as in "number: 5 mg / 5 g; name: Leeds / York"."""
    return "; ".join(
        f"{conflict['kind']}: "
        + " / ".join(record[side]["text"][slice(*conflict[side])] for side in "ab")
        for conflict in record["conflicts"]
    )


def checked_kind(kind: str) -> str:
    if kind not in get_args(FrameKind):
        raise InputError(f"kind must be one of {', '.join(get_args(FrameKind))}, not {kind!r}")
    return kind


def frame(kind: str, records: Iterable[Mapping[str, Any]]) -> "pandas.DataFrame":
    """Make a data frame with a row for each record."""
    try:
        import pandas
    except ImportError:
        raise ModelError("to_pandas needs pandas: pip install 'paraext[pandas]'") from None
    rows = [row_of(kind, record) for record in records]
    return pandas.DataFrame(rows, columns=columns_of(kind))
