"""Scores as text for a terminal."""

from collections.abc import Iterator, Mapping

from paraext.files.reading import Record

HEADINGS = {
    "found": "found",
    "precision": "precision",
    "recall": "recall",
    "f1": "F-score",
    "accuracy": "accuracy",
    "average_precision": "avg. precision",
    "strict": "strict",
    "productivity": "productivity",
}
TIES_SHOWN = 5


def describe(evaluation: Record) -> Iterator[str]:
    """Yield the lines that describe what `scoring.evaluate` returns."""
    yield from _describe_gold(evaluation["gold"])
    yield ""
    yield from format_table(evaluation["runs"])
    tests = evaluation["tests"]
    if tests:
        first = tests[0]
        yield ""
        yield (
            f"Difference in {HEADINGS[first['measure']]} "
            f"(resampling test; {first['unit']}: {first['units']:,}):"
        )
        for test in tests:
            yield f"  {' - '.join(test['runs'])}: {test['difference']:+.3f}, p = {test['p']:.4f}"


def _describe_gold(gold: Record) -> Iterator[str]:
    yield f"Gold: {gold['positive']:,} of {gold['pairs']:,} labelled pairs are paraphrases"
    if "labels" not in gold:
        return
    yield "  " + ", ".join(f"{label} {count:,}" for label, count in gold["labels"].items())
    for sheet, count in gold["unlabelled"].items():
        if count:
            yield f"  unlabelled rows in {sheet}: {count:,}"
    ties = gold["ties"]
    if ties:
        shown = ", ".join(ties[:TIES_SHOWN])
        if len(ties) > TIES_SHOWN:
            shown += ", ..."
        yield f"  pairs left out until another sheet breaks their tie: {len(ties):,} ({shown})"
    for agreement in gold["agreement"]:
        yield (
            f"  kappa of {' and '.join(agreement['sheets'])} on {agreement['pairs']:,} pairs: "
            f"{_format_number(agreement['kappa'])}, "
            f"collapsed {_format_number(agreement['kappa_collapsed'])}"
        )


def format_table(runs: Mapping[str, Mapping[str, float]]) -> Iterator[str]:
    """Yield the lines of a table with a row for each run and a column for each measure."""
    measures = [
        measure for measure in HEADINGS if any(measure in scores for scores in runs.values())
    ]
    rows = [["", *(HEADINGS[measure] for measure in measures)]]
    rows += [
        [run, *(_format_number(scores.get(measure)) for measure in measures)]
        for run, scores in runs.items()
    ]
    name_width, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    for run, *cells in rows:
        yield "  ".join([run.ljust(name_width), *map(str.rjust, cells, widths)])


def _format_number(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:,}" if isinstance(value, int) else f"{value:.3f}"
