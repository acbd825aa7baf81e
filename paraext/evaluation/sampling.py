"""The paper's pooled sample: an equal share from each run, and for sentences one of random pairs.

Runs are streamed, so memory holds the sample and one group.
"""

import heapq
import logging
import random
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, zip_longest

from paraext.base.errors import InputError
from paraext.evaluation.sheets import Key, key_of
from paraext.files.reading import Record
from paraext.runs.reader import Run

log = logging.getLogger("paraext")


def draw(runs: Sequence[Run], size: int, seed: int, *, fragments: bool) -> list[Record]:
    """Distinct pairs, shuffled. A source that runs short gives what it has, with a warning."""
    kind, sources = ("fragments", len(runs)) if fragments else ("links", len(runs) + 1)
    if size < sources:
        raise InputError(f"--size must be at least {sources}, a pair for each share, not {size}")
    _check_same_corpus(runs)
    shares = [(size + index) // sources for index in range(sources)]
    generator = random.Random(seed)
    pool: dict[Key, Record] = {}

    def add(pairs: list[Record], share: int, source: str) -> None:
        if len(pairs) < share:
            log.warning(f"{source} gave only {len(pairs)} new pairs for a share of {share}")
        pool.update((key_of(pair), pair) for pair in pairs)

    # Small runs draw first, so that larger ones cannot use up their pairs.
    by_size = sorted(runs, key=lambda run: run.manifest["counts"].get(kind, 0))
    for run, share in zip(by_size, shares, strict=False):
        new = (pair for pair in run.records(kind) if key_of(pair) not in pool)
        add(heapq.nsmallest(share, new, key=lambda _: generator.random()), share, str(run.folder))
    if fragments:
        _add_contexts(list(pool.values()), runs[0])
    else:
        spare = _random_pairs(runs[0], size, generator)
        add([p for p in spare if key_of(p) not in pool][: shares[-1]], shares[-1], "the corpus")
    return generator.sample(list(pool.values()), len(pool))


def _check_same_corpus(runs: Sequence[Run]) -> None:
    def sentences(run: Run) -> Iterator[tuple[str, ...]]:
        return ((s["group"], s["doc"], s["text"]) for s in run.records("sentences"))

    for run in runs[1:]:
        if any(a != b for a, b in zip_longest(sentences(runs[0]), sentences(run))):
            raise InputError(f"{runs[0].folder} and {run.folder} are not runs of the same corpus")


def _add_contexts(pairs: list[Record], run: Run) -> None:
    sides: dict[tuple[str, str, int], list[Record]] = {}
    for pair in pairs:
        for side in pair["a"], pair["b"]:
            sides.setdefault((pair["group"], side["doc"], side["sentence"]), []).append(side)
    for sentence in run.records("sentences"):
        for side in sides.get((sentence["group"], sentence["doc"], sentence["sentence"]), ()):
            side["context"] = sentence["text"]


def _random_pairs(run: Run, count: int, generator: random.Random) -> list[Record]:
    """Uniform over the pairs from two documents of a group, which are numbered, never listed."""
    total = sum(firsts[-1] for _, firsts in _numbered(run))
    numbers = generator.sample(range(total), min(count, total))
    ascending, pairs, offset = sorted(numbers), {}, 0
    for sentences, firsts in _numbered(run):
        end = offset + firsts[-1]
        for number in ascending[bisect_left(ascending, offset) : bisect_left(ascending, end)]:
            index = bisect_right(firsts, number - offset) - 1
            a, b = sentences[index], sentences[number - offset - firsts[index + 1]]
            pairs[number] = {"group": a["group"], "a": _place(a), "b": _place(b)}
        offset = end
    return [pairs[number] for number in numbers]


def _numbered(run: Run) -> Iterator[tuple[list[Record], list[int]]]:
    """Each group's sentences, and the number of each one's first pair with a later document."""
    for _, own in groupby(run.records("sentences"), key=lambda record: record["group"]):
        sentences = [sentence for sentence in own if sentence["text"].strip()]
        ends = {sentence["doc"]: index for index, sentence in enumerate(sentences, 1)}
        later = (len(sentences) - ends[sentence["doc"]] for sentence in sentences)
        yield sentences, list(accumulate(later, initial=0))


def _place(sentence: Record) -> Record:
    return {name: sentence[name] for name in ("doc", "sentence", "text")}
