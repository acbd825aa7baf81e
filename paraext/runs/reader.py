"""Reading a finished run folder."""

import json
from collections.abc import Iterator
from pathlib import Path

from paraext.errors import InputError
from paraext.files import Record, read_lines, read_records
from paraext.runs.records import FILES, FORMAT_VERSION, MANIFEST


class Run:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        if not (folder / MANIFEST).is_file():
            raise InputError(f"{folder} is not a finished run: it has no {MANIFEST}")
        try:
            self.manifest: Record = json.loads("".join(read_lines(folder / MANIFEST)))
            newer = self.manifest["format_version"] > FORMAT_VERSION
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{folder / MANIFEST} is damaged: {error}") from None
        if newer:
            raise InputError(f"{folder} has a newer format than this paraext reads; upgrade it")

    @property
    def has_fragments(self) -> bool:
        return bool(self.manifest["command"] == "extract")

    def records(self, kind: str) -> Iterator[Record]:
        """The "sentences", "table", "links" or "fragments", with each group's lines together."""
        if kind == "fragments" and not self.has_fragments:
            raise InputError(f"{self.folder} has no fragments; `paraext extract` makes them")
        return (record for _, record in read_records(self.folder / FILES[kind]))
