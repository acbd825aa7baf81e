"""Scoring runs against gold labels: sheets, event-labelled corpora or corrections."""

import os
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

from paraext.base.errors import InputError
from paraext.evaluation.events import EventGold
from paraext.evaluation.labelled import SheetGold
from paraext.evaluation.measures import ROUNDS, Scores, resampling_test, share
from paraext.evaluation.reviewed import ReviewGold, holds_corrections
from paraext.files.reading import Record, without_gz
from paraext.runs.reader import Run

Location = str | os.PathLike[str]
CORPUS_SUFFIXES = ".jsonl", ".ndjson", ".json"


def score(gold: Location, run: Location) -> Scores:
    """Score one run against one sheet, event-labelled corpus or corrections file."""
    (scores,) = evaluate([run], [gold])["runs"].values()
    return dict(scores)


def evaluate(
    runs: Sequence[Location], golds: Sequence[Location], *, encoding: str = "utf-8", seed: int = 0
) -> Record:
    """Score runs against gold labels, and test the difference between each two.

    Returns what `paraext evaluate --json` prints: the gold, each run's scores, and the tests.
    """
    runs_by_name = {str(folder): Run(Path(folder)) for folder in runs}
    gold = read_gold([Path(path) for path in golds], encoding)
    tallies = {name: gold.tally(run) for name, run in runs_by_name.items()}
    for name, run in runs_by_name.items():
        if run.has_fragments:
            counts = run.manifest["counts"]
            tallies[name].scores["productivity"] = share(counts["fragments"], counts["links"])
    tests = [
        {
            "runs": [first, second],
            "measure": gold.measure,
            "difference": a.scores[gold.measure] - b.scores[gold.measure],
            "p": resampling_test(a.units, b.units, gold.measure, seed),
            "unit": gold.unit,
            "units": len(a.units),
            "rounds": ROUNDS,
            "seed": seed,
        }
        for (first, a), (second, b) in combinations(tallies.items(), 2)
    ]
    scores = {name: tally.scores for name, tally in tallies.items()}
    return {"gold": gold.summary(), "runs": scores, "tests": tests}


def read_gold(paths: Sequence[Path], encoding: str) -> EventGold | SheetGold | ReviewGold:
    """Read sheets, event-labelled corpora or corrections, whichever the files are."""
    is_json = [without_gz(path).suffix.lower() in CORPUS_SUFFIXES for path in paths]
    if any(is_json) and not all(is_json):
        raise InputError("--gold takes either sheets or event-labelled corpora, not both at once")
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError("--gold names the same file twice")
    if all(is_json) and any(map(holds_corrections, paths)):
        return ReviewGold(paths)
    return EventGold(paths, encoding) if all(is_json) else SheetGold(paths, encoding)
