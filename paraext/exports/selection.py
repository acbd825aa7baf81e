"""Which of a run's records an export holds."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from paraext.base.errors import InputError
from paraext.files.reading import Record
from paraext.runs.reader import Run


class Selection(NamedTuple):
    """`lowest` has the least value for some keys. Without `relations`, any will do."""

    lowest: Mapping[str, float]
    relations: Collection[str] | None = None

    def of(self, run: Run, kind: str) -> Iterator[Record]:
        for key in self.lowest.keys() - {"score"}:
            if not 0 <= self.lowest[key] <= 1:
                raise InputError(f"{key} is from 0 to 1, so --min-{key} {self.lowest[key]} is not")
        first = next(run.records(kind), None)
        for key in *self.lowest, *["relation"] * bool(self.relations):
            if first and key not in first:
                raise InputError(f"the {kind} of {run.folder} have no {key}; {_advice(kind, key)}")
        return filter(self._keeps, run.records(kind))

    def _keeps(self, record: Record) -> bool:
        enough = all((record[key] or 0) >= least for key, least in self.lowest.items())
        return enough and (not self.relations or record["relation"] in self.relations)


def _advice(kind: str, key: str) -> str:
    if kind == "links":
        return "`extract` and `align --relations` judge links"
    return "use --min-score" if key == "meaning" or kind == "segments" else "`extract` again"
