"""Reading a finished run folder."""

import os
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import product, takewhile
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from paraext.base.errors import InputError
from paraext.files.reading import Record
from paraext.model.documents import name_order
from paraext.model.frames import FrameKind, checked_kind, frame
from paraext.model.lexicon import Rewording
from paraext.model.results import Notice, Result
from paraext.rewordings.lexicon import lexicon_of
from paraext.runs.integrity import damaged, decoded, lines_of, verify
from paraext.runs.manifest import MANIFEST, files_of, kinds_of, read_manifest, stored_corrections
from paraext.runs.records import FILES, deserialise

if TYPE_CHECKING:
    import pandas

GroupRecords = Mapping[str, Iterator[Record]]
LinkKey = tuple[str, str, int, str, int]  # Its group, and the document and index of each sentence.


def load_run(path: str | os.PathLike[str]) -> "Run":
    """Open a run folder. A damaged one raises InputError, which names the file."""
    return Run(Path(path))


class Run:
    """The `Result` of each group, in order or by name, read from disk one at a time.

    `manifest` is run.json. A group that failed is listed there, and has no result.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        if not (folder / MANIFEST).is_file():
            raise InputError(f"{folder} is not a finished run: it has no {MANIFEST}")
        self.manifest = read_manifest(folder / MANIFEST)
        verify(folder, self.manifest)
        self._kinds = kinds_of(self.manifest)

    def __len__(self) -> int:
        return int(self.manifest["counts"]["groups"])

    def __iter__(self) -> Iterator[Result]:
        return (self._result(name, records) for name, records in self.by_group())

    def __contains__(self, name: object) -> bool:
        return name in self._starts["sentences"] or name in self._notices["skipped"]

    def __getitem__(self, name: str) -> Result:
        if name not in self:
            raise KeyError(name)
        return self._result(name, {kind: self._of_group(kind, name) for kind in FILES})

    def __repr__(self) -> str:
        counts = self.manifest["counts"]
        sizes = ", ".join(f"{counts[kind]} {kind}" for kind in ("groups", "links", "fragments"))
        return f"<Run {str(self.folder)!r}: {sizes}>"

    def to_pandas(self, kind: FrameKind = "links") -> "pandas.DataFrame":
        """Make the frame of `Result.to_pandas`, for all groups."""
        records = self.records if checked_kind(kind) == "lexicon" else self._records
        return frame(kind, records(kind))

    def lexicon(self, min_score: float | None = None) -> Iterator[Rewording]:
        """Yield the rewordings that recur in the links of all groups, the commonest first."""
        return lexicon_of(self, min_score)

    def write_report(self, path: str | os.PathLike[str] | None = None) -> Path:
        """Write the page of `paraext report`, by default in the run, and return its path."""
        from paraext.report.page import marks_of, write_report  # It rests on this module.

        return write_report(self, Path(path) if path else None, corrections=marks_of(self))

    @property
    def files(self) -> list[Path]:
        return [self.folder / name for name in (MANIFEST, *files_of(self.manifest))]

    @property
    def has_fragments(self) -> bool:
        return "fragments" in self._kinds

    @property
    def has_segments(self) -> bool:
        return "segments" in self._kinds

    def in_named_order(self, group: str, docs: Iterable[str]) -> list[str]:
        """Sort the names of a group's documents as the command named their files, or by name."""
        named = self.manifest.get("order", {}).get(group, [])
        positions = {doc: position for position, doc in enumerate(named)}
        return sorted(docs, key=lambda doc: (positions.get(doc, len(named)), name_order(doc)))

    def records(self, kind: str = "links") -> Iterator[Record]:
        """Read the records of one of the run's files, such as "links", or of its "lexicon"."""
        if kind == "lexicon":
            return map(msgspec.to_builtins, self.lexicon())
        if kind not in FILES:
            raise InputError(f"kind must be one of {', '.join(FILES)} or lexicon, not {kind!r}")
        if kind not in self._kinds:
            maker = "extract" if kind == "fragments" else f"align --{kind}"
            raise InputError(f"{self.folder} has no {kind}; `paraext {maker}` writes that file")
        return self._records(kind)

    def by_group(self) -> Iterator[tuple[str, GroupRecords]]:
        """Yield each group's name and records, which can be read until the next group is taken."""
        cursors = {kind: _Cursor(self._records(kind)) for kind in FILES}
        # A group without any text stands in the manifest alone.
        skipped = sorted(self._notices["skipped"], key=name_order, reverse=True)
        while ahead := cursors["sentences"].group + skipped[-1:]:
            name = min(ahead, key=name_order)
            if skipped[-1:] == [name]:
                skipped.pop()
            yield name, {kind: cursor.take(name) for kind, cursor in cursors.items()}
            for cursor in cursors.values():
                cursor.skip(name)
        for kind, cursor in cursors.items():
            if cursor.group:
                raise damaged(self.folder / FILES[kind], f"{cursor.group[0]!r} is no group of it")

    def _records(self, kind: str, *start: int) -> Iterator[Record]:
        path = self.folder / FILES[kind]
        for line in lines_of(path, *start) if kind in self._kinds else ():
            record = decoded(path, kind, line)
            if kind == "links" and "reviewed" not in record:
                record["reviewed"] = _link_key(record) in self._accepted_links
            yield record

    @cached_property
    def _accepted_links(self) -> set[LinkKey]:
        """The links that a reviewer accepted. Before format 3, only the manifest says which."""
        keys: set[LinkKey] = set()
        for correction in stored_corrections(self.folder, self.manifest):
            if correction.accepted and not correction.stale and correction.kind != "fragments":
                (a, _), (b, _) = correction.sides
                pairs = product(range(a.start, a.end), range(b.start, b.end))
                keys.update((correction.group, a.doc, i, b.doc, j) for i, j in pairs)
        return keys

    def _of_group(self, kind: str, name: str) -> Iterator[Record]:
        if start := self._starts[kind].get(name):
            yield from takewhile(
                lambda record: record["group"] == name, self._records(kind, *start)
            )

    def _result(self, name: str, records: GroupRecords) -> Result:
        skipped, warnings = (list(by_group.get(name, ())) for by_group in self._notices.values())
        try:
            return deserialise(name, records, skipped, warnings)
        except InputError:
            raise
        except (KeyError, ValueError):
            raise damaged(self.folder, f"its files do not agree on group {name!r}") from None

    @cached_property
    def _notices(self) -> dict[str, dict[str, list[Notice]]]:
        notices: dict[str, dict[str, list[Notice]]] = {"skipped": {}, "warnings": {}}
        for kind, by_name in notices.items():
            for remark in self.manifest[kind]:
                by_name.setdefault(remark["group"], []).append(
                    Notice(remark.get("doc"), remark["reason"])
                )
        return notices

    @cached_property
    def _starts(self) -> dict[str, dict[str, tuple[int, int]]]:
        """The number and offset of each group's first line in each file."""
        starts: dict[str, dict[str, tuple[int, int]]] = {kind: {} for kind in FILES}
        for kind in self._kinds:
            path = self.folder / FILES[kind]
            for line in lines_of(path):
                starts[kind].setdefault(decoded(path, kind, line)["group"], line[:2])
        return starts


def _link_key(link: Record) -> LinkKey:
    a, b = link["a"], link["b"]
    return link["group"], a["doc"], a["sentence"], b["doc"], b["sentence"]


class _Cursor:
    """One file, read a group at a time. A group may have no lines in it."""

    def __init__(self, records: Iterator[Record]) -> None:
        self._records, self._ahead = records, next(records, None)

    @property
    def group(self) -> list[str]:
        """The next line's group, as a list that is empty at the end of the file."""
        return [self._ahead["group"]] if self._ahead else []

    def take(self, group: str) -> Iterator[Record]:
        while (record := self._ahead) and record["group"] == group:
            self._ahead = next(self._records, None)
            yield record

    def skip(self, group: str) -> None:
        for _ in self.take(group):
            pass
