"""The formats of `export`, and what each holds."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from paraext.exports.binary import Rows, write_parquet, write_xlsx
from paraext.exports.languages import Languages
from paraext.exports.pharaoh import word_lines, write_tokens
from paraext.exports.ppdb import ppdb_line
from paraext.exports.rows import write_rows
from paraext.exports.selection import Selection
from paraext.exports.sheets import distinct_phrases, pair_rows, unwrapped
from paraext.exports.tmx import segment_units, write_tmx
from paraext.files.reading import Record, place
from paraext.files.tables import write_table
from paraext.model.results import turned
from paraext.runs.reader import Run
from paraext.runs.records import json_lines

log = logging.getLogger("paraext")


@dataclass(frozen=True)
class Export:
    """`unwrap` turns line breaks in a text into spaces. `watch` takes lines and their number."""

    run: Run
    kind: str
    selection: Selection
    all_columns: bool
    unwrap: bool
    languages: Sequence[str] | None
    tokens: Path | None
    watch: Callable[[Iterable[str], int], Iterable[str]]

    @property
    def records(self) -> Iterator[Record]:
        return self.selection.of(self.run, self.kind)

    def shown(self, text: str) -> str:
        return unwrapped(text) if self.unwrap else text


class Format(NamedTuple):
    """A format has a `text` writer, or a `binary` one, or like bitext is written on its own.

    `only` is the one kind that it can hold, and `whole` says that it takes no filter.
    """

    text: Callable[[IO[str], Export], None] | None = None
    binary: Callable[[Path, Export], None] | None = None
    only: str | None = None
    whole: bool = False
    sheet: bool = False


def _sheet(separator: str, file: IO[str], own: Export) -> None:
    header, rows = pair_rows(own.kind, own.records, own.shown, verdicts=own.all_columns)
    write_table(file, header, rows, separator=separator)


def _parquet(path: Path, own: Export) -> None:
    write_parquet(path, *_all_columns(own, str))


def _xlsx(path: Path, own: Export) -> None:
    write_xlsx(path, *_all_columns(own, own.shown))


def _all_columns(own: Export, shown: Callable[[str], str]) -> tuple[list[str], Rows]:
    return pair_rows(own.kind, own.records, shown, verdicts=True)


def _jsonl(file: IO[str], own: Export) -> None:
    file.writelines(json_lines([record]).decode() for record in own.records)


def _tmx(file: IO[str], own: Export) -> None:
    languages = Languages(own.run, own.languages)
    if own.kind == "segments":
        every = partial(segment_units, own.run, languages)
        units = own.selection.among(every, lambda unit: (unit[0], [s for _, s in unit[1]]))
    else:
        units = languages.variants(own.records)
    write_tmx(file, own.kind, units, languages.all[0], own.shown)


def _table(file: IO[str], own: Export) -> None:
    write_rows(file, own.run, own.shown)


def _phrases(file: IO[str], own: Export) -> None:
    header = ["phrase", "paraphrase", "label", "count", "score", *["relation"] * own.all_columns]
    rows = (row[: len(header)] for row in distinct_phrases(own.records))
    write_table(file, header, rows, separator="\t")


def _ppdb(file: IO[str], own: Export) -> None:
    for a, b, label, count, score, relation in distinct_phrases(own.records):
        features = {"count": count, "score": score}
        file.write(ppdb_line(label, a, b, features, relation))
        file.write(ppdb_line(label, b, a, features, turned(relation)))


def _pharaoh(file: IO[str], own: Export) -> None:
    lines, paths = word_lines(own.run), write_tokens(own.run, own.tokens or own.run.folder)
    for line in own.watch(lines, own.run.manifest["counts"]["links"]):
        print(line, file=file)
    log.info("the tokens are in %s and %s", *map(place, paths))


FORMATS = {
    "tsv": Format(partial(_sheet, "\t"), sheet=True),
    "csv": Format(partial(_sheet, ","), sheet=True),
    "jsonl": Format(_jsonl),
    "parquet": Format(binary=_parquet),
    "xlsx": Format(binary=_xlsx),
    "tmx": Format(_tmx),
    "pharaoh": Format(_pharaoh, only="links", whole=True),
    "ppdb": Format(_ppdb, only="fragments"),
    "phrases": Format(_phrases, only="fragments", sheet=True),
    "bitext": Format(),
    "table": Format(_table, whole=True, sheet=True),
}
