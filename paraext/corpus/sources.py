"""The documents in each kind of input."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from paraext.corpus.conllu import read_conllu
from paraext.documents import DEFAULT_GROUP, Document, checked_text, make_document
from paraext.errors import InputError
from paraext.files import Record, located, read_lines, read_records

TEXT_SUFFIXES = (".txt",)


class Entry(NamedTuple):
    where: str
    group: str
    document: Document


@dataclass(frozen=True, kw_only=True)
class Reader:
    encoding: str = "utf-8"

    def read(self, path: Path) -> Iterator[Entry]:
        if path.is_dir():
            entries = self._folder(path, path.resolve().name, top=True)
        elif kind(path) in TEXT_SUFFIXES:
            entries = self._text(path, DEFAULT_GROUP)
        elif kind(path) == ".conllu":
            entries = self._parsed(path, DEFAULT_GROUP)
        else:
            entries = self._records(path)
        if not (first := next(entries, None)):
            raise InputError(
                f"{path}: no documents; expected JSON Lines, or {' or '.join(TEXT_SUFFIXES)} files"
            )
        yield first
        yield from entries

    def _folder(self, folder: Path, group: str, *, top: bool) -> Iterator[Entry]:
        """A folder's own files are one group, and each folder inside it is another."""
        for path in sorted(folder.iterdir()):
            if path.name.startswith((".", "~$", "__MACOSX")):
                continue
            if path.is_dir():
                name = path.name if top else f"{group}/{path.name}"
                yield from self._folder(path, name, top=False)
            elif kind(path) in TEXT_SUFFIXES:
                yield from self._text(path, group)
            elif kind(path) == ".conllu":
                yield from self._parsed(path, group)

    def _text(self, path: Path, group: str) -> Iterator[Entry]:
        text = "".join(read_lines(path, self.encoding))
        with located(str(path)):
            name = checked_text(_unzipped(path).stem)
            yield Entry(str(path), checked_text(group), make_document(name, text))

    def _parsed(self, path: Path, group: str) -> Iterator[Entry]:
        for where, name, document in read_conllu(path, self.encoding):
            yield Entry(where, group, replace(document, name=name or _unzipped(path).stem))

    def _records(self, path: Path) -> Iterator[Entry]:
        for where, record in read_records(path, self.encoding):
            with located(where):
                group = DEFAULT_GROUP if record.get("group") is None else name_in(record, "group")
                yield Entry(where, group, make_document(name_in(record, "doc"), _content(record)))


def _content(record: Record) -> object:
    if record.get("sentences") is not None:
        if not isinstance(record["sentences"], list):
            raise InputError('"sentences" must be a list; raw text goes under "text"')
        return record["sentences"]
    if not isinstance(record.get("text"), str):
        raise InputError('a document needs "sentences" (a list) or "text" (a string)')
    return record["text"]


def name_in(record: Record, key: str) -> str:
    value = record.get(key)
    if isinstance(value, bool) or not isinstance(value, str | int | float) or value == "":
        raise InputError(f'"{key}" must be a name or a number' if key in record else f'no "{key}"')
    return checked_text(str(value))


def _unzipped(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def kind(path: Path) -> str:
    """The extension that says what a file holds."""
    return _unzipped(path).suffix.lower()
