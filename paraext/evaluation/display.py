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
    """The lines for what `scoring.evaluate` returns."""
    yield from _gold(evaluation["gold"])
    yield ""
    yield from table(evaluation["runs"])
    if tests := evaluation["tests"]:
        first = tests[0]
        yield ""
        yield (
            f"Difference in {HEADINGS[first['measure']]} "
            f"(resampling test; {first['unit']}: {first['units']:,}):"
        )
        for test in tests:
            yield f"  {' - '.join(test['runs'])}: {test['difference']:+.3f}, p = {test['p']:.4f}"


def _gold(gold: Record) -> Iterator[str]:
    yield f"Gold: {gold['positive']:,} of {gold['pairs']:,} labelled pairs are paraphrases"
    if "labels" not in gold:
        return
    yield "  " + ", ".join(f"{label} {count:,}" for label, count in gold["labels"].items())
    for sheet, count in gold["unlabelled"].items():
        if count:
            yield f"  unlabelled rows in {sheet}: {count:,}"
    if ties := gold["ties"]:
        shown = ", ".join(ties[:TIES_SHOWN] + ["..."] * (len(ties) > TIES_SHOWN))
        yield f"  pairs left out until another sheet breaks their tie: {len(ties):,} ({shown})"
    for both in gold["agreement"]:
        yield (
            f"  kappa of {' and '.join(both['sheets'])} on {both['pairs']:,} pairs: "
            f"{_number(both['kappa'])}, collapsed {_number(both['kappa_collapsed'])}"
        )


def table(runs: Mapping[str, Mapping[str, float]]) -> Iterator[str]:
    names = [name for name in HEADINGS if any(name in scores for scores in runs.values())]
    rows = [["", *(HEADINGS[name] for name in names)]]
    rows += [[run, *(_number(scores.get(name)) for name in names)] for run, scores in runs.items()]
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    for run, *cells in rows:
        yield "  ".join([run.ljust(first), *map(str.rjust, cells, widths)])


def _number(value: float | None) -> str:
    return "-" if value is None else f"{value:,}" if isinstance(value, int) else f"{value:.3f}"
