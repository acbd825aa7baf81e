"""Gold as a reviewer's corrections: an accepted pair is right, and a rejected one wrong."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from paraext.base.errors import InputError
from paraext.corrections.locating import Corrections
from paraext.corrections.reading import Correction, correction_from_record, read_corrections
from paraext.evaluation.measures import Tally, scores_from_counts
from paraext.files.reading import Record, read_records
from paraext.model.documents import Group, name_order
from paraext.model.sentences import Origin
from paraext.model.verdicts import ReviewedPair, Side
from paraext.runs.corrected import locate_in
from paraext.runs.reader import Run

log = logging.getLogger("paraext")
FEW_LABELS = 100


def holds_corrections(path: Path) -> bool:
    """Say whether a file's first record has a verdict."""
    with suppress(InputError):
        for _, record in read_records(path):
            return "verdict" in record
    return False


class ReviewGold:
    """The gold verdicts of corrections files.

    Links, segments and fragments count alike. Only pairs with a verdict count at all. Runs are
    compared on `measure`, by resampling `unit`.
    """

    measure = "f1"
    unit = "pairs"

    def __init__(self, paths: Sequence[Path]) -> None:
        self._corrections = list(read_corrections(paths))
        self._verdicts: list[bool] | None = None

    def summary(self) -> Record:
        """Describe the verdicts that `tally` located, for the "gold" key of an evaluation."""
        verdicts = self._verdicts or []
        return {"kind": "corrections", "pairs": len(verdicts), "positive": sum(verdicts)}

    def tally(self, run: Run) -> Tally:
        """Score a run on the reviewed pairs. The same verdicts must be located in every run."""
        verdicts_by_group = locate_in(run, self._corrections).verdicts
        labels = {
            (group, pair): accepted
            for group, verdicts in sorted(verdicts_by_group.items())
            for pair, accepted in verdicts.items()
        }
        if not labels:
            raise InputError(f"no correction fits {run.folder}")
        if self._verdicts not in (None, list(labels.values())):
            raise InputError(f"other corrections fit {run.folder} than the run before it")
        self._verdicts = list(labels.values())
        if run.manifest.get("corrections"):
            log.warning("%s was made with corrections, and is right on those by design", run.folder)
        kinds = {pair.kind for _, pair in labels}
        records = (record for kind in kinds for record in run.records(kind))
        keys_in_run = labels.keys() & (
            _key(record) for record in records if record["group"] in verdicts_by_group
        )
        flags = [(key in keys_in_run, accepted) for key, accepted in labels.items()]
        units = np.array([(in_run and in_gold, in_run, in_gold) for in_run, in_gold in flags], int)
        right, predicted, gold = units.sum(0).tolist()
        return Tally(scores_from_counts(right, predicted, gold, len(units)), units)


def _key(record: Record) -> tuple[str, ReviewedPair]:
    """Return the group and the pair under which a verdict on this record would be kept."""
    correction = correction_from_record("", record | {"verdict": "accept"})
    a, b = (side for side, _ in correction.sides)
    return record["group"], ReviewedPair(correction.kind, a, b)


class LinkLabels:
    """The verdicts on links, as `tune` asks for them.

    `gold` counts the accepted links, and `pairs` all links with a verdict.
    """

    def __init__(self, corrections: list[Correction], groups: list[Group]) -> None:
        locator = Corrections(corrections)
        for group in groups:
            locator.locate(group.name, group.documents)
        self.groups = locator.finished().verdicts
        verdicts = [
            accepted
            for group_verdicts in self.groups.values()
            for pair, accepted in group_verdicts.items()
            if pair.kind == "links"
        ]
        self.gold = sum(verdicts)
        self.pairs = len(verdicts)
        if not 0 < self.gold < self.pairs:
            raise InputError("tuning needs some accepted links and some rejected ones")
        if self.pairs < FEW_LABELS:
            log.warning("%d labelled links are few; the options may fit only them", self.pairs)

    def is_gold_pair(self, group: str, a: Origin, b: Origin) -> bool | None:
        """Say whether the link of two sentences was accepted, or None if it has no verdict."""
        origins = sorted((a, b), key=lambda origin: name_order(origin[0]))
        sides = (Side(doc, index, index + 1) for doc, index in origins)
        return self.groups[group].get(ReviewedPair("links", *sides))
