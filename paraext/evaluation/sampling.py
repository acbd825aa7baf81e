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


def draw_sample(runs: Sequence[Run], size: int, seed: int, *, fragments: bool) -> list[Record]:
    """Draw a shuffled sample of distinct pairs from the runs.

    A source that runs short gives what it has, with a warning.
    """
    kind = "fragments" if fragments else "links"
    sources = len(runs) if fragments else len(runs) + 1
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
        drawn = heapq.nsmallest(share, new, key=lambda _: generator.random())
        add(drawn, share, str(run.folder))
    if fragments:
        _add_contexts(list(pool.values()), runs[0])
    else:
        spare = _random_pairs(runs[0], size, generator)
        unused = [pair for pair in spare if key_of(pair) not in pool]
        add(unused[: shares[-1]], shares[-1], "the corpus")
    return generator.sample(list(pool.values()), len(pool))


def _check_same_corpus(runs: Sequence[Run]) -> None:
    def sentences(run: Run) -> Iterator[tuple[str, ...]]:
        return (
            (record["group"], record["doc"], record["text"]) for record in run.records("sentences")
        )

    for run in runs[1:]:
        if any(a != b for a, b in zip_longest(sentences(runs[0]), sentences(run))):
            raise InputError(f"{runs[0].folder} and {run.folder} are not runs of the same corpus")


def _add_contexts(pairs: list[Record], run: Run) -> None:
    """Give each side of the fragment pairs its sentence's text, under "context"."""
    sides: dict[tuple[str, str, int], list[Record]] = {}
    for pair in pairs:
        for side in pair["a"], pair["b"]:
            sides.setdefault((pair["group"], side["doc"], side["sentence"]), []).append(side)
    for sentence in run.records("sentences"):
        for side in sides.get((sentence["group"], sentence["doc"], sentence["sentence"]), ()):
            side["context"] = sentence["text"]


def _random_pairs(run: Run, count: int, generator: random.Random) -> list[Record]:
    """Draw uniformly from the pairs of sentences from two documents of a group.

    The pairs are numbered, never listed.
    """
    total = sum(first_numbers[-1] for _, first_numbers in _number_pairs(run))
    numbers = generator.sample(range(total), min(count, total))
    ascending = sorted(numbers)
    pairs = {}
    offset = 0
    for sentences, first_numbers in _number_pairs(run):
        end = offset + first_numbers[-1]
        for number in ascending[bisect_left(ascending, offset) : bisect_left(ascending, end)]:
            index = bisect_right(first_numbers, number - offset) - 1
            a = sentences[index]
            # Its partners are the group's last sentences, so this index counts from the end.
            b = sentences[number - offset - first_numbers[index + 1]]
            pairs[number] = {"group": a["group"], "a": _side_record(a), "b": _side_record(b)}
        offset = end
    return [pairs[number] for number in numbers]


def _number_pairs(run: Run) -> Iterator[tuple[list[Record], list[int]]]:
    """Yield each group's sentences, and the number of each one's first pair with a later document.

    The numbers start at 0 in each group, and end with one more: the group's count of pairs.
    """
    for _, records in groupby(run.records("sentences"), key=lambda record: record["group"]):
        sentences = [sentence for sentence in records if sentence["text"].strip()]
        ends = {sentence["doc"]: index for index, sentence in enumerate(sentences, 1)}
        later = (len(sentences) - ends[sentence["doc"]] for sentence in sentences)
        yield sentences, list(accumulate(later, initial=0))


def _side_record(sentence: Record) -> Record:
    return {name: sentence[name] for name in ("doc", "sentence", "text")}
