"""The documents in each kind of input."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby, islice, starmap
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from paraext.base.declared import Options, option
from paraext.base.errors import InputError, printable
from paraext.files.reading import STDIN, Record, located, place, read_records, unzipped
from paraext.files.tables import column_name, read_table
from paraext.inputs.conllu import read_conllu
from paraext.inputs.folders import documents_in
from paraext.inputs.formats import FORMATS, IN_FOLDERS, format_of, named_format
from paraext.inputs.prose import Prose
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

log = logging.getLogger("paraext")


class Entry(NamedTuple):
    """`if_twice` is the advice for when its group has a document of that name already."""

    where: str
    group: str
    document: Document
    if_twice: str = "give one of them another name"


class _File(NamedTuple):
    path: Path
    group: str
    kind: str

    @property
    def stem(self) -> str:
        """An unknown extension is part of the name, as in book.en."""
        bare = unzipped(self.path)
        return composed(bare.stem if named_format(bare) else bare.name)


@dataclass(frozen=True, kw_only=True)
class Reader(Options):
    input_format: str | None = option(
        "input",
        "of named files and stdin; csv covers TSV (default: by extension; jsonl for stdin)",
        choices=" ".join(FORMATS),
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
        reader = replace(self, input_format=self.input_format or format_of(path, "", "text"))
        first, *others = islice(reader.read(path), 2)
        if others:
            raise InputError(f"{others[0].where}: a second document, where one is expected")
        return first.document

    def _language(self, given: object) -> str | None:
        code = self.language if given is None or not str(given).strip() else given
        return None if code is None else checked_code(code)

    def read(self, *paths: Path) -> Iterator[Entry]:
        """Files of a group that differ only in their extensions keep those in their names."""
        inputs = [(path, list(self._files(path))) for path in paths]
        named = [own for _, files in inputs for own in files if own.kind in IN_FOLDERS]
        spelt = {(own.group, own.stem, unzipped(own.path).name) for own in named}
        uses = Counter((group, stem) for group, stem, _ in spelt)
        twins = {own: unzipped(own.path).name for own in named if uses[own.group, own.stem] > 1}
        if twins:
            message = "%s and another file differ only in their extensions; each is a document"
            log.warning(message, place(next(iter(twins)).path))
        for path, files in inputs:
            entries = (
                own for file in files for own in self._file(file, twins.get(file, file.stem))
            )
            if not (first := next(entries, None)):
                raise InputError(f"{place(path)}: no documents")
            yield first
            yield from entries

    def entries(self, records: Iterable[tuple[str, Record]]) -> Iterator[Entry]:
        """From records with keys in lower case, each after its place."""
        group_key, text_key = (self.group_column or "group").lower(), self.text_column.lower()
        for where, record in records:
            with located(where):
                grouped = self.group_column or record.get(group_key) is not None
                group = name_in(record, group_key) if grouped else DEFAULT_GROUP
                aliased = self.doc_column == "doc" and "doc" not in record and "document" in record
                name = name_in(record, "document" if aliased else self.doc_column.lower())
                if record.get("sentences") is not None:
                    if not isinstance(record["sentences"], list):
                        raise InputError('"sentences" must be a list; raw text goes under "text"')
                    document = self._document(name, record["sentences"], record.get("language"))
                    if record.get("times") is not None:
                        document = _timed(document, record["times"])
                elif isinstance(text := record.get(text_key), str):
                    document = self._document(name, text, record.get("language"))
                else:
                    raise InputError(
                        f'a document needs "sentences" (a list) or "{text_key}" (a string)'
                    )
            yield Entry(where, group, document)

    def _files(self, path: Path) -> Iterator[_File]:
        if path != STDIN and path.is_dir():
            for file, group in documents_in(path):
                yield _File(file, composed(group), format_of(file, self.encoding))
        else:
            yield _File(path, DEFAULT_GROUP, self.input_format or format_of(path, self.encoding))

    def _file(self, file: _File, name: str) -> Iterator[Entry]:
        (path, group, kind), name = file, composed(name)
        if kind == "jsonl":
            advice = "for another format, see --input-format"
            yield from self.entries(read_records(path, self.encoding, lambda line: advice))
        elif FORMATS[kind].table:
            yield from self._rows(path, kind)
        elif printable(Path(group, name)) != str(Path(group, name)):
            raise InputError(
                f"{place(path)}: the name is not UTF-8, and names a document; rename it"
            )
        elif read := FORMATS[kind].read:
            prose = read(path, self.encoding)
            with located(place(path)):
                document = self._document(name, prose)
            yield Entry(place(path), group, document, "rename one of the files")
        else:
            for index, (where, given, document) in enumerate(read_conllu(path, self.encoding)):
                own = given or (f"{name}-{index + 1}" if index else name)
                yield Entry(
                    where, group, replace(document, name=own, language=self._language(None))
                )

    def _document(self, name: str, given: Prose | str | list[Any], code: object = None) -> Document:
        language = self._language(code)
        if isinstance(given, list):
            return make_document(name, given, language)
        prose = Prose(given, exact=True) if isinstance(given, str) else given
        text = checked_text(prose.text)
        if self.lines:
            spans = prose.lines or prose.cut(text, split_lines)
        else:
            spans = prose.cut(text, splitter(text, language))
        return replace(
            split_document(name, text, spans),
            offsets=spans if prose.exact else None,
            language=language,
            times=list(starmap(prose.time, spans)) if prose.time else None,
        )

    def _rows(self, path: Path, kind: str) -> Iterator[Entry]:
        """With `lines`, the rows of a document that follow each other are its sentences."""
        group, doc, text = map(
            column_name, (self.group_column or "group", self.doc_column, self.text_column)
        )
        required = [doc, text, *[group] * bool(self.group_column)]
        aliases = {"document": doc} if "document" not in required and doc == "doc" else {}
        flags = {group: "--group-column", doc: "--doc-column", text: "--text-column"}

        def advice(missing: list[str]) -> str:
            if self.lines and missing == [doc]:
                return (
                    "with --lines each row is a sentence, and a column must say of which document: "
                    "add it, or name it with --doc-column"
                )
            return f"for other names, pass {' and '.join(flags[own] for own in missing)}"

        def unread(absent: list[str], others: list[str]) -> None:
            if group in absent and others:
                message = "%s has no column %s, and %s is not read; to group by it, pass %s"
                log.warning(message, place(path), group, " or ".join(others), flags[group])

        rows = read_table(
            path,
            required,
            [group, "language"],
            encoding=self.encoding,
            aliases=aliases,
            kind=kind,
            advice=advice,
            unread=unread,
        )
        if_twice = (
            "with --lines, a document's rows must follow each other, so sort the table by document"
            if self.lines
            else "if each row is one sentence, pass --lines"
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
            yield Entry(where, group_name, document, if_twice)


def _timed(document: Document, given: object) -> Document:
    try:
        times = msgspec.convert(given, list[tuple[float, float]])
    except msgspec.ValidationError as error:
        raise InputError(f'"times" must be a list of [start, end] in seconds: {error}') from None
    if len(times) != len(document.sentences):
        raise InputError(
            f'there are {len(times)} "times" for {len(document.sentences)} "sentences"; '
            'give each sentence its [start, end], or remove "times"'
        )
    for start, end in times:
        if not 0 <= start <= end < float("inf"):
            raise InputError(f'[{start}, {end}] in "times" is not a start and a later end')
    return replace(document, times=times)


def name_in(record: Record, key: str) -> str:
    value = record.get(key)
    if isinstance(value, bool) or not isinstance(value, str | int | float) or value == "":
        raise InputError(f'"{key}" must be a name or a number' if key in record else f'no "{key}"')
    return composed(checked_text(str(value).strip()))
