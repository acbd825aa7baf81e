"""The documents in each kind of input."""

import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby, islice, starmap
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import msgspec

from paraext.base.declared import Options, option
from paraext.base.errors import InputError, printable
from paraext.files.encodings import ENCODING_HELP, Encodings, check_named_files, settings_for
from paraext.files.reading import STDIN, Record, locate_errors, parse_record, place, placed_lines
from paraext.files.tables import column_name, read_table
from paraext.inputs.conllu import read_conllu
from paraext.inputs.entries import Draft, Entry, finished
from paraext.inputs.folders import documents_in
from paraext.inputs.formats import FORMATS, format_of
from paraext.inputs.naming import InputFile, check_folders_differ, with_names
from paraext.inputs.pairing import pair_by_name
from paraext.inputs.prose import Prose
from paraext.model.documents import (
    DEFAULT_GROUP,
    Document,
    check_text,
    make_document,
    make_splitter,
    split_document,
)
from paraext.text.language import check_language_code, language_of, primary_language
from paraext.text.splitting import split_lines
from paraext.text.tokens import compose_accents

log = logging.getLogger("paraext")
T = TypeVar("T")
KEYS = "group", "document", "sentences", "language", "times", "events"
SPLITTING_COST = 8  # How many times as long raw text takes to read as sentences do.
UNREAD = "%s has no %s %s, and %s is not read; to group by it, pass --group-column"


@dataclass(frozen=True, kw_only=True)
class Reader(Options):
    """The options of input, and the reading of documents by them."""

    everything: ClassVar[bool] = False

    input_format: str | None = option(
        "input",
        "of named files and stdin; csv covers TSV (default: by extension; jsonl for stdin)",
        choices=" ".join(FORMATS),
    )
    lines: bool = option("input", "each line, or table row, is one sentence", False, kind=bool)
    group_column: str | None = option("input", "the column or key of groups (default: group)")
    doc_column: str = option("input", "the column or key of document names", "doc")
    text_column: str = option("input", "the column or key of text", "text")
    encoding: str = option("input", ENCODING_HELP, "utf-8", kind=Encodings)
    language: str | None = option(
        "input", "of documents with no language key or column, such as de (default: detected)"
    )

    def __post_init__(self) -> None:
        self._complete({})
        self._choose_language(None)

    def only_document(self, path: Path) -> Document:
        """Read a file that must hold one document. A file of no known kind is plain text."""
        kind = self.input_format or format_of(path, self.encoding, "text")
        reader = replace(self, input_format=kind, encoding=settings_for(path, self.encoding))
        first, *others = islice(reader.read(path), 2)
        if others:
            raise InputError(f"{others[0].where}: a second document, where one is expected")
        return first.document

    def _choose_language(self, stated: object) -> str | None:
        """Return the checked language that a document states, or else that of the option."""
        code = self.language if stated is None or not str(stated).strip() else stated
        return None if code is None else check_language_code(code)

    def read(self, *paths: Path, translations: bool = False) -> Iterator[Entry]:
        """Yield the documents of files and folders. Translations may be paired by their names."""
        return map(finished, self.drafts(*paths, translations=translations))

    def drafts(self, *paths: Path, translations: bool = False) -> Iterator[Entry | Draft]:
        """Do the same, but leave the slow part of each document to the caller."""
        files = [file for argument in enumerate(paths) for file in self._list_files(*argument)]
        check_named_files(self.encoding, [file.path for file in files])
        paired = pair_by_name(files, self._language_of) if translations else None
        if paired is None:
            check_folders_differ(paths)
        for file in with_names(paired or files):
            entries = self._read_file(file)
            if file.argument == file.path:
                entries = _at_least_one(entries, file.path)
            yield from entries

    def entries(self, records: Iterable[tuple[str, Record]]) -> Iterator[Entry]:
        """Yield the documents of records, which have keys in lower case and follow their place."""
        has_warned = False
        for where, record in records:
            has_warned = has_warned or self._warn_of_unread(where, record)
            yield self._entry_of(where, record)

    @property
    def _group_key(self) -> str:
        return (self.group_column or "group").lower()

    def _is_grouped(self, record: Record) -> bool:
        return bool(self.group_column) or record.get(self._group_key) is not None

    def _warn_of_unread(self, where: str, record: Record) -> bool:
        """Warn of a record with no group and a key that may be meant as one, and tell if so."""
        known = {*KEYS, self.doc_column.lower(), self.text_column.lower()}
        others = set() if self._is_grouped(record) else {*map(str.lower, record)} - known
        if others:
            log.warning(UNREAD, where, "key", self._group_key, " or ".join(sorted(others)))
        return bool(others)

    def _entry_of(self, where: str, record: Record) -> Entry:
        text_key = self.text_column.lower()
        with locate_errors(where):
            group = name_in(record, self._group_key) if self._is_grouped(record) else DEFAULT_GROUP
            aliased = self.doc_column == "doc" and "doc" not in record and "document" in record
            name = name_in(record, "document" if aliased else self.doc_column.lower())
            if record.get("sentences") is not None:
                if not isinstance(record["sentences"], list):
                    raise InputError('"sentences" must be a list; raw text goes under "text"')
                document = self._make_document(name, record["sentences"], record.get("language"))
                if record.get("times") is not None:
                    document = _with_times(document, record["times"])
            elif isinstance(text := record.get(text_key), str):
                document = self._make_document(name, text, record.get("language"))
            else:
                raise InputError(
                    f'a document needs "sentences" (a list) or "{text_key}" (a string)'
                )
        return Entry(where, group, document)

    def _read_jsonl(self, path: Path) -> Iterator[Draft]:
        """Yield a draft of each line. Only the first, and any without a group, is parsed here."""
        has_group = re.compile(rf'"{re.escape(self._group_key)}": *["\d]').search
        has_warned = False
        for index, (where, line) in enumerate(placed_lines(path, self.encoding)):
            if not index or not (has_warned or has_group(line)):
                advice = None if index else lambda _: "for another format, see --input-format"
                record = parse_record(where, line, advice)
                has_warned = self._warn_of_unread(where, record)
            size = len(line) // SPLITTING_COST + 1 if '"sentences"' in line else len(line)
            yield Draft(partial(self._entry_of_line, where, line), size)

    def _entry_of_line(self, where: str, line: str) -> Entry:
        return self._entry_of(where, parse_record(where, line))

    def _entry_of_rows(self, where: str, group: str, if_twice: str, *document: Any) -> Entry:
        with locate_errors(where):
            return Entry(where, group, self._make_document(*document), if_twice)

    def _list_files(self, position: int, path: Path) -> Iterator[InputFile]:
        if path != STDIN and path.is_dir():
            for file, group in _at_least_one(documents_in(path), path):
                kind = format_of(file, self.encoding)
                yield InputFile(file, kind, path, position, compose_accents(group))
        else:
            kind = self.input_format or format_of(path, self.encoding)
            yield InputFile(path, kind, path, position, DEFAULT_GROUP)

    def _language_of(self, file: InputFile) -> str | None:
        """Detect a file's language. What is wrong with the file is said when it is read again."""
        with suppress(InputError):
            for entry in self._read_file(file._replace(name=DEFAULT_GROUP, group=DEFAULT_GROUP)):
                return language_of(finished(entry).document.sentences)
        return None

    def _read_file(self, file: InputFile) -> Iterator[Entry | Draft]:
        """Yield a file's documents."""
        path, kind, group, name = file.path, file.kind, file.group, file.name
        if kind == "jsonl":
            yield from self._read_jsonl(path)
        elif FORMATS[kind].table:
            yield from self._read_table(path, kind)
        elif printable(Path(group, name)) != str(Path(group, name)):
            raise InputError(
                f"{place(path)}: the name is not UTF-8 text, and names a document; rename it"
            )
        elif FORMATS[kind].read:
            # Only this process can read its standard input, or a pipe.
            size = path.stat().st_size if path != STDIN and path.is_file() else 0
            yield Draft(partial(self._read_prose, file), size)
        else:
            for index, (where, doc_id, document) in enumerate(read_conllu(path, self.encoding)):
                default_name = f"{name}-{index + 1}" if index else name
                named = replace(
                    document, name=doc_id or default_name, language=self._choose_language(None)
                )
                yield Entry(where, group, named)

    def _read_prose(self, file: InputFile) -> Entry:
        """Read a file that is one document."""
        read = FORMATS[file.kind].read
        assert read
        prose = read(file.path, self.encoding, self.everything)
        with locate_errors(place(file.path)):
            stated = file.language
            # English in a folder called "uk" is not Ukrainian.
            if stated and primary_language(stated) != "en" and language_of([prose.text]) == "en":
                stated = None
            document = self._make_document(file.name, prose, stated)
        document = replace(document, has_namesake=file.has_namesake)
        return Entry(
            place(file.path), file.group, document, "rename one of the files", file.position
        )

    def _make_document(
        self, name: str, content: Prose | str | list[Any], stated_language: object = None
    ) -> Document:
        language = self._choose_language(stated_language)
        if isinstance(content, list):
            return make_document(name, content, language)
        prose = Prose(content, exact=True) if isinstance(content, str) else content
        text = check_text(prose.text)
        if self.lines:
            spans = prose.lines or prose.cut(text, split_lines)
        else:
            spans = prose.cut(text, make_splitter(text, language))
        return replace(
            split_document(name, text, spans),
            offsets=spans if prose.exact else None,
            language=language,
            times=list(starmap(prose.time, spans)) if prose.time else None,
        )

    def _read_table(self, path: Path, kind: str) -> Iterator[Draft]:
        """Yield the documents of a table.

        With `lines`, the rows of a document that follow each other are its sentences.
        """
        group, doc, text = map(
            column_name, (self.group_column or "group", self.doc_column, self.text_column)
        )
        required = [doc, text]
        if self.group_column:
            required.append(group)
        aliases = {"document": doc} if "document" not in required and doc == "doc" else {}
        flags = {group: "--group-column", doc: "--doc-column", text: "--text-column"}

        def advice(missing: list[str]) -> str:
            if self.lines and missing == [doc]:
                return (
                    "with --lines each row is a sentence, and a column must say of which document: "
                    "add it, or name it with --doc-column"
                )
            return f"for other names, pass {' and '.join(flags[column] for column in missing)}"

        def warn_of_unread(absent: list[str], others: list[str]) -> None:
            if group in absent and others:
                log.warning(UNREAD, place(path), "column", group, " or ".join(others))

        rows = read_table(
            path,
            required,
            [group, "language"],
            encoding=self.encoding,
            aliases=aliases,
            kind=kind,
            advice=advice,
            unread=warn_of_unread,
        )
        if_twice = (
            "with --lines, a document's rows must follow each other, so sort the table by document"
            if self.lines
            else "if each row is one sentence, pass --lines"
        )

        def document_key(placed_row: tuple[str, dict[str, str]]) -> tuple[str, ...]:
            where, row = placed_row
            for column in group, doc:
                if not row.get(column, DEFAULT_GROUP).strip():
                    raise InputError(f"{where}: the row's {column} is empty; every row needs one")
            group_name = compose_accents(row.get(group, DEFAULT_GROUP).strip())
            name = compose_accents(row.get(doc, DEFAULT_GROUP).strip())
            # Without `lines`, its place keeps each row a document by itself.
            return group_name, name, "" if self.lines else where

        for (group_name, name, _), adjacent in groupby(rows, document_key):
            document_rows = list(adjacent)
            where, first = document_rows[0]
            cells = (row[text].strip() for _, row in document_rows)
            content = list(filter(None, cells)) if len(document_rows) > 1 else first[text]
            document = name, content, first.get("language")
            size = len(content) if isinstance(content, str) else 0
            yield Draft(partial(self._entry_of_rows, where, group_name, if_twice, *document), size)


class WholeReader(Reader):
    """A reader that leaves out no text of a document: no heading, table, code, note or caption."""

    everything = True


def _at_least_one(found: Iterator[T], path: Path) -> Iterator[T]:
    """Pass on what is found in a file or a folder, which must be something."""
    first = next(found, None)
    if first is None:
        raise InputError(f"{place(path)}: no documents")
    yield first
    yield from found


def _with_times(document: Document, stated_times: object) -> Document:
    """Check a record's "times", and return the document with them."""
    try:
        times = msgspec.convert(stated_times, list[tuple[float, float]])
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
    """Return the name or number under a record's key, as checked text."""
    value = record.get(key)
    if isinstance(value, bool) or not isinstance(value, str | int | float) or value == "":
        raise InputError(f'"{key}" must be a name or a number' if key in record else f'no "{key}"')
    return compose_accents(check_text(str(value).strip()))
