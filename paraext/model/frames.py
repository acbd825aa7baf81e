"""Links and the other kinds of record as flat rows, for sheets and data frames."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, get_args

from paraext.base.errors import InputError, ModelError

if TYPE_CHECKING:
    import pandas

FrameKind = Literal["links", "fragments", "segments", "coverage", "lexicon"]
COVERAGE_COLUMNS = "group", "doc", "sentence", "text", "covered", "missing", "partners"
LEXICON_COLUMNS = "phrase", "paraphrase", "count", "score", "docs", "examples"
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
    if kind == "lexicon":
        return list(LEXICON_COLUMNS)
    sides = (f"{key}_{side}" for side in "ab" for key in SIDE[kind])
    return ["group", *sides, *LAST[kind], *JUDGEMENT_KEYS[kind]]


def row_of(kind: str, record: Mapping[str, Any]) -> list[Any]:
    """Flatten a record into those columns, with None for what was not judged."""
    if kind == "coverage":
        partners = "; ".join(
            "{doc} {sentence} ({score:.2f})".format(**partner) for partner in record["partners"]
        )
        return [*(record[key] for key in COVERAGE_COLUMNS[:-2]), missing_text(record), partners]
    if kind == "lexicon":
        return [*map(record.get, LEXICON_COLUMNS[:-2]), docs_text(record), examples_text(record)]
    sides = (record[side][key] for side in "ab" for key in SIDE[kind])
    if record.get("conflicts") is not None:
        record = {**record, "conflicts": conflicts_text(record)}
    return [record["group"], *sides, *map(record.get, LAST[kind] + JUDGEMENT_KEYS[kind])]


def missing_text(record: Mapping[str, Any]) -> str:
    """Write a coverage record's missing spans on one line."""
    return " … ".join(record["text"][start:end] for start, end in record["missing"])


def docs_text(record: Mapping[str, Any]) -> str:
    """Write who uses each side, as in "isle: Lang (16); island: Butler (14), Pope (2)"."""
    return "; ".join(
        f"{record[side]}: " + ", ".join(f"{doc} ({count})" for doc, count in uses.items())
        for side, uses in record["docs"].items()
    )


def examples_text(record: Mapping[str, Any]) -> str:
    """Write a rewording's examples on one line, with the phrases in brackets."""

    def bracketed(side: Mapping[str, Any]) -> str:
        text, start, end = side["text"], side["start"], side["end"]
        return f"{text[:start]}[{text[start:end]}]{text[end:]}"

    pairs = (f"{bracketed(pair['a'])} / {bracketed(pair['b'])}" for pair in record["examples"])
    return " | ".join(pairs)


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
