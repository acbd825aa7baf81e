"""One group's result as a run that has no folder, for what otherwise reads a run from disk."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path

from paraext.files.reading import Record
from paraext.model.results import Result
from paraext.runs.manifest import FORMAT_VERSION
from paraext.runs.reader import Run
from paraext.runs.records import FILES, serialise


class RunInMemory(Run):
    """A run of one result. Its settings are those that the result shows."""

    def __init__(self, result: Result) -> None:
        self.folder = Path()
        self._output = output = serialise(result)
        self._result_in_memory = result
        settings = {"segments": bool(result.segments), "coverage": bool(result.coverage)}
        self.manifest = {
            "format_version": FORMAT_VERSION,
            "command": "extract" if result.fragments else "align",
            "settings": settings | {"method": None, "similarity": None},
            "input": hashlib.sha256(b"".join(output.lines["sentences"])).hexdigest()[:32],
            "counts": dict(output.counts),
            "skipped": output.skipped,
            "warnings": output.warnings,
            "failed": [],
        }
        self._kinds = list(FILES)

    def __contains__(self, name: object) -> bool:
        return name == self._result_in_memory.group

    def __getitem__(self, name: str) -> Result:
        return {self._result_in_memory.group: self._result_in_memory}[name]

    @property
    def files(self) -> list[Path]:
        return []

    def _records(self, kind: str, *start: int) -> Iterator[Record]:
        for block in self._output.lines[kind]:
            yield from map(json.loads, block.splitlines())
