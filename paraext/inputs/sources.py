"""The documents in each kind of input."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, islice
from pathlib import Path
from typing import Any, NamedTuple

from paraext.base.declared import Options, option
from paraext.base.errors import InputError, printable
from paraext.files.reading import STDIN, Record, located, place, read_records, read_text
from paraext.files.tables import column_name, read_table
from paraext.inputs.conllu import read_conllu
from paraext.inputs.folders import FORMATS, documents_in, format_of, unzipped
from paraext.inputs.markdown import split_markdown
from paraext.model.documents import (
    DEFAULT_GROUP,
    Document,
    checked_text,
    make_document,
    split_document,
    splitter,
)
from paraext.text.language import checked_code
from paraext.text.splitting import split_lines
from paraext.text.tokens import composed

OFFICE = ".doc", ".docx", ".odt", ".rtf", ".pdf", ".xls", ".xlsx", ".ods"


class Entry(NamedTuple):
    where: str
    group: str
    document: Document


@dataclass(frozen=True, kw_only=True)
class Reader(Options):
    input_format: str | None = option(
        "input",
        "of named files and stdin; csv covers TSV (default: by extension, or jsonl)",
        choices="jsonl csv text markdown conllu",
    )
    lines: bool = option("input", "each line, or table row, is one sentence", False, kind=bool)
    group_column: str | None = option("input", "the column or key of groups (default: group)")
    doc_column: str = option("input", "the column or key of document names", "doc")
    text_column: str = option("input", "the column or key of text", "text")
    encoding: str = option("input", "the input's encoding", "utf-8")
    language: str | None = option(
        "input", "of documents with no language key or column, such as de (default: detected)"
    )

    def __post_init__(self) -> None:
        self._complete({})
        self._language(None)

    def only_document(self, path: Path) -> Document:
        """A file of any other kind than those that are known is plain text."""
        known = self.input_format or unzipped(path).suffix.lower() in (*FORMATS, ".jsonl")
        reader = self if known else replace(self, input_format="text")
        first, *others = islice(reader.read(path), 2)
        if others:
            raise InputError(f"{others[0].where}: a second document, where one is expected")
        return first.document

    def _language(self, given: object) -> str | None:
        code = self.language if given is None or not str(given).strip() else given
        return None if code is None else checked_code(code)

    def read(self, path: Path) -> Iterator[Entry]:
        entries: Iterator[Entry]
        if path != STDIN and path.is_dir():
            found = documents_in(path)
            entries = (
                own for file, group in found for own in self._file(file, group, format_of(file))
            )
        else:
            entries = self._file(path, DEFAULT_GROUP, self.input_format or format_of(path))
        if not (first := next(entries, None)):
            raise InputError(f"{place(path)}: no documents")
        yield first
        yield from entries

    def _file(self, path: Path, group: str, kind: str) -> Iterator[Entry]:
        if path.suffix.lower() in OFFICE:
            raise InputError(f"{path}: this kind of file cannot be read; save it as .txt or .csv")
        if kind in ("jsonl", "csv"):
            yield from self._records(path) if kind == "jsonl" else self._rows(path)
            return
        group, name = map(composed, (group, unzipped(path).stem))
        if printable(Path(group, name)) != str(Path(group, name)):
            raise InputError(
                f"{place(path)}: the name is not UTF-8, and names a document; rename it"
            )
        if kind == "conllu":
            for index, (where, given, document) in enumerate(read_conllu(path, self.encoding)):
                unnamed = f"{name}-{index + 1}" if index else name
                yield Entry(
                    where,
                    group,
                    replace(document, name=given or unnamed, language=self._language(None)),
                )
        else:
            text = read_text(path, self.encoding)
            with located(place(path)):
                document = self._document(name, text, markdown=kind == "markdown")
            yield Entry(place(path), group, document)

    def _document(
        self, name: str, text: str | list[Any], given: object = None, *, markdown: bool = False
    ) -> Document:
        language = self._language(given)
        if isinstance(text, list):
            document = make_document(name, text)
            return replace(document, language=language) if language else document
        split = split_lines if self.lines else splitter(text, language)
        offsets = split_markdown(text, split) if markdown else split(checked_text(text))
        return replace(split_document(name, text, offsets), language=language)

    def _records(self, path: Path) -> Iterator[Entry]:
        group_key, text_key = (self.group_column or "group").lower(), self.text_column.lower()
        for where, record in read_records(path, self.encoding):
            with located(where):
                grouped = self.group_column or record.get(group_key) is not None
                group = name_in(record, group_key) if grouped else DEFAULT_GROUP
                aliased = self.doc_column == "doc" and "doc" not in record and "document" in record
                name = name_in(record, "document" if aliased else self.doc_column.lower())
                if record.get("sentences") is not None:
                    if not isinstance(record["sentences"], list):
                        raise InputError('"sentences" must be a list; raw text goes under "text"')
                    content: Any = record["sentences"]
                elif not isinstance(content := record.get(text_key), str):
                    raise InputError(
                        f'a document needs "sentences" (a list) or "{text_key}" (a string)'
                    )
                yield Entry(where, group, self._document(name, content, record.get("language")))

    def _rows(self, path: Path) -> Iterator[Entry]:
        """With `lines`, the rows of a document that follow each other are its sentences."""
        group, doc, text = map(
            column_name, (self.group_column or "group", self.doc_column, self.text_column)
        )
        required = [doc, text, *[group] * bool(self.group_column)]
        aliases = {"document": doc} if "document" not in required and doc == "doc" else {}
        advice = "name other columns with --group-column, --doc-column and --text-column"
        rows = read_table(
            path,
            required,
            [group, "language"],
            encoding=self.encoding,
            aliases=aliases,
            advice=advice,
        )

        def names(placed: tuple[str, dict[str, str]]) -> tuple[str, ...]:
            where, row = placed
            for column in group, doc:
                if not row.get(column, DEFAULT_GROUP).strip():
                    raise InputError(f"{where}: the row's {column} is empty; every row needs one")
            own = (composed(row.get(column, DEFAULT_GROUP).strip()) for column in (group, doc))
            return *own, "" if self.lines else where

        for (group_name, name, _), run in groupby(rows, names):
            (where, first), *rest = run
            cells = (row[text].strip() for row in (first, *(row for _, row in rest)))
            content = list(filter(None, cells)) if rest else first[text]
            with located(where):
                document = self._document(name, content, first.get("language"))
            yield Entry(where, group_name, document)


def name_in(record: Record, key: str) -> str:
    value = record.get(key)
    if isinstance(value, bool) or not isinstance(value, str | int | float) or value == "":
        raise InputError(f'"{key}" must be a name or a number' if key in record else f'no "{key}"')
    return composed(checked_text(str(value).strip()))
