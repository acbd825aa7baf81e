"""Gold as a reviewer's corrections: an accepted pair is right, and a rejected one wrong."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from paraext.base.errors import InputError
from paraext.corrections.locating import Corrections
from paraext.corrections.reading import Correction, read_corrections, stated
from paraext.evaluation.measures import Tally, from_counts
from paraext.files.reading import Record, read_records
from paraext.model.documents import Group, name_order
from paraext.model.sentences import Origin
from paraext.model.verdicts import ReviewedPair, Side
from paraext.runs.corrected import locate_in
from paraext.runs.reader import Run

log = logging.getLogger("paraext")
FEW = 100


def holds_corrections(path: Path) -> bool:
    with suppress(InputError):
        return "verdict" in next(read_records(path), ("", {}))[1]
    return False


class ReviewGold:
    """Links, segments and fragments count alike. Only marked pairs count at all."""

    measure, unit = "f1", "pairs"

    def __init__(self, paths: Sequence[Path]) -> None:
        self._stated = list(read_corrections(paths))
        self._verdicts: list[bool] | None = None

    def summary(self) -> Record:
        verdicts = self._verdicts or []
        return {"kind": "corrections", "pairs": len(verdicts), "positive": sum(verdicts)}

    def tally(self, run: Run) -> Tally:
        marks = locate_in(run, self._stated).verdicts
        labels = {(g, key): own[key] for g, own in sorted(marks.items()) for key in own}
        if not labels:
            raise InputError(f"no correction fits {run.folder}")
        if self._verdicts not in (None, list(labels.values())):
            raise InputError(f"other corrections fit {run.folder} than the run before it")
        self._verdicts = list(labels.values())
        if run.manifest.get("corrections"):
            log.warning("%s was made with corrections, and is right on those by design", run.folder)
        records = (own for kind in {key.kind for _, key in labels} for own in run.records(kind))
        given = labels.keys() & (_key(own) for own in records if own["group"] in marks)
        units = np.array([(key in given and g, key in given, g) for key, g in labels.items()], int)
        right, found, gold = units.sum(0).tolist()
        return Tally(from_counts(right, found, gold, len(units)), units)


def _key(record: Record) -> tuple[str, ReviewedPair]:
    own = stated("", record | {"verdict": "accept"})
    return record["group"], ReviewedPair(own.kind, own.sides[0][0], own.sides[1][0])


class LinkLabels:
    """The verdicts on links, as `tune` asks for them."""

    def __init__(self, given: list[Correction], groups: list[Group]) -> None:
        corrections = Corrections(given)
        for group in groups:
            corrections.locate(group.name, group.documents)
        self.groups = corrections.finished().verdicts
        verdicts = [own[key] for own in self.groups.values() for key in own if key.kind == "links"]
        self.gold, self.pairs = sum(verdicts), len(verdicts)
        if not 0 < self.gold < self.pairs:
            raise InputError("tuning needs some accepted links and some rejected ones")
        if self.pairs < FEW:
            log.warning("%d labelled links are few; the options may fit only them", self.pairs)

    def judge(self, group: str, a: Origin, b: Origin) -> bool | None:
        sides = (
            Side(doc, k, k + 1) for doc, k in sorted((a, b), key=lambda own: name_order(own[0]))
        )
        return self.groups[group].get(ReviewedPair("links", *sides))
