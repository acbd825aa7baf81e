"""The formats of `export`, and what each holds."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from paraext.exports.binary import write_parquet, write_xlsx
from paraext.exports.languages import Languages
from paraext.exports.pharaoh import word_lines, write_tokens
from paraext.exports.phrases import PhrasePair, distinct_phrases
from paraext.exports.ppdb import ppdb_line
from paraext.exports.rows import write_rows
from paraext.exports.selection import Selection
from paraext.exports.sheets import pair_rows, unwrapped
from paraext.exports.tmx import Unit, segment_units, write_tmx
from paraext.files.reading import Record, place
from paraext.files.tables import write_table
from paraext.model.results import turned
from paraext.runs.reader import Run
from paraext.runs.records import json_lines

log = logging.getLogger("paraext")


@dataclass(frozen=True)
class Export:
    """What to export from a run, and how.

    `unwrap` turns line breaks in a text into spaces. `watch` takes lines and their number, and
    shows progress.
    """

    run: Run
    kind: str
    selection: Selection
    unwrap: bool
    languages: Sequence[str] | None
    tokens: Path | None
    watch: Callable[[Iterable[str], int], Iterable[str]]

    @property
    def records(self) -> Iterator[Record]:
        return self.selection.of(self.run, self.kind)

    @property
    def phrases(self) -> Iterator[PhrasePair]:
        fragments = self.records if self.kind == "fragments" else ()
        return distinct_phrases(fragments, self.selection.rewordings(self.run))

    def shown(self, text: str) -> str:
        return unwrapped(text) if self.unwrap else text


class Format(NamedTuple):
    """How a format is written: by a `text` writer, a `binary` one, or like bitext by its own.

    `only` is the one kind that it can hold, and `whole` says that it takes no filter.
    """

    text: Callable[[IO[str], Export], None] | None = None
    binary: Callable[[Path, Export], None] | None = None
    only: str | None = None
    whole: bool = False
    sheet: bool = False


def _sheet(separator: str, file: IO[str], export: Export) -> None:
    header, rows = pair_rows(export.kind, export.records, export.shown)
    write_table(file, header, rows, separator=separator)


def _parquet(path: Path, export: Export) -> None:
    write_parquet(path, *pair_rows(export.kind, export.records, str))


def _xlsx(path: Path, export: Export) -> None:
    write_xlsx(path, *pair_rows(export.kind, export.records, export.shown))


def _jsonl(file: IO[str], export: Export) -> None:
    file.writelines(json_lines([record]).decode() for record in export.records)


def _tmx(file: IO[str], export: Export) -> None:
    languages = Languages(export.run, export.languages)
    if export.kind == "segments":
        all_units = partial(segment_units, export.run, languages)
        units = export.selection.among(all_units, _record_and_sides)
    else:
        units = languages.variants(export.records)
    write_tmx(file, export.kind, units, languages.all[0], export.shown)


def _record_and_sides(unit: Unit) -> tuple[Record, list[Record]]:
    record, variants = unit
    return record, [side for _, side in variants]


def _table(file: IO[str], export: Export) -> None:
    write_rows(file, export.run, export.shown)


def _phrases(file: IO[str], export: Export) -> None:
    header = ["phrase", "paraphrase", "label", "count", "score", "relation"]
    write_table(file, header, export.phrases, separator="\t")


def _ppdb(file: IO[str], export: Export) -> None:
    for a, b, label, count, score, relation in export.phrases:
        features = {"count": count, "score": score}
        file.write(ppdb_line(label, a, b, features, relation))
        file.write(ppdb_line(label, b, a, features, turned(relation)))


def _pharaoh(file: IO[str], export: Export) -> None:
    lines = word_lines(export.run)
    paths = write_tokens(export.run, export.tokens or export.run.folder)
    for line in export.watch(lines, export.run.manifest["counts"]["links"]):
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
    "dataset": Format(),
    "table": Format(_table, whole=True, sheet=True),
}
