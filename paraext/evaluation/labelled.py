"""Gold as labelled sheets, one for each labeller."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

import numpy as np

from paraext.base.errors import InputError
from paraext.evaluation.labels import FRAGMENTS, STRICT, kappa
from paraext.evaluation.measures import Tally, scores_from_counts, share
from paraext.evaluation.sheets import Key, Sheet, check_sheet, key_of, read_sheet
from paraext.files.reading import Record
from paraext.runs.reader import Run


class SheetGold:
    """The gold labels of one or more sheets.

    `labels` has the settled label of each pair, and `ties` the places of those left out. Runs are
    compared on `measure`, by resampling `unit`.
    """

    unit = "pairs"

    def __init__(self, paths: Sequence[Path], encoding: str = "utf-8") -> None:
        self.sheets = [read_sheet(path, encoding) for path in paths]
        self.scheme = self.sheets[0].scheme
        self.measure = "precision" if self.scheme is FRAGMENTS else "f1"
        votes: defaultdict[Key, list[str]] = defaultdict(list)
        places: dict[Key, str] = {}
        for sheet in self.sheets:
            if sheet.scheme is not self.scheme:
                raise InputError(
                    f"{paths[0]} labels {self.scheme.kind} and {sheet.path} labels "
                    f"{sheet.scheme.kind}; evaluate them separately"
                )
            places = sheet.places | places
            for key, label in sheet.labels.items():
                votes[key].append(label)
        settled = {key: self.scheme.settle(pair_votes) for key, pair_votes in votes.items()}
        self.labels = {key: label for key, label in settled.items() if label}
        self.ties = [places[key] for key, label in settled.items() if not label]

    def summary(self) -> Record:
        """Describe the labels and the labellers' agreement, for the "gold" key of an evaluation."""
        counts = Counter(self.labels.values())
        return {
            "kind": self.scheme.kind,
            "pairs": len(self.labels),
            "positive": sum(map(self.scheme.is_positive, self.labels.values())),
            "labels": {label: counts[label] for label in self.scheme.labels},
            "unlabelled": {str(sheet.path): sheet.unlabelled for sheet in self.sheets},
            "ties": self.ties,
            "agreement": [self._agreement(a, b) for a, b in combinations(self.sheets, 2)],
        }

    def _agreement(self, a: Sheet, b: Sheet) -> Record:
        """Compute kappa on the pairs that two sheets share, on all labels and collapsed to two."""
        shared = a.labels.keys() & b.labels.keys()
        fine = [[sheet.labels[key] for key in shared] for sheet in (a, b)]
        collapsed = [[self.scheme.is_positive(label) for label in labels] for labels in fine]
        return {
            "sheets": [str(a.path), str(b.path)],
            "pairs": len(shared),
            "kappa": kappa(*fine),
            "kappa_collapsed": kappa(*collapsed),
        }

    def tally(self, run: Run) -> Tally:
        """Score a run on the labelled pairs. Fragments get no recall, F-score or accuracy."""
        pairs = run.records("fragments" if self.scheme is FRAGMENTS else "links")
        for sheet in self.sheets:
            check_sheet(sheet, run)
        keys_in_run = {key for key in map(key_of, pairs) if key in self.labels}
        flags = [
            (key in keys_in_run, self.scheme.is_positive(label))
            for key, label in self.labels.items()
        ]
        units = np.array(
            [(in_run and in_gold, in_run, in_gold) for in_run, in_gold in flags], np.int64
        ).reshape(-1, 3)
        right, predicted, gold = units.sum(0).tolist()
        scores = scores_from_counts(right, predicted, gold, len(units))
        if self.scheme is FRAGMENTS:
            scores = {name: scores[name] for name in ("right", "found", "precision")}
        scores["strict"] = share(sum(self.labels[key] == STRICT for key in keys_in_run), right)
        return Tally(scores, units)
