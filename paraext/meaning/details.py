"""The small differences that undo an equivalence, and that a long likeness around them drowns."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

import numpy as np

from paraext.base.arrays import Floats
from paraext.meaning import Judge, Question
from paraext.meaning.verdicts import judge_features, uncontradicted
from paraext.text.numbers import numbers

LONGEST, AROUND = 2, 2  # Words that stand in the place of others, and the same ones beside them.
DIRECTIONS = {"to", "from"}


def agreement(judges: Sequence[Judge], asked: Sequence[Question]) -> Floats:
    """For each pair, the chance that no detail contradicts."""
    chances = np.array([not _conflict(own) for own in asked], float)
    places = [(k, own) for k, question in enumerate(asked) for own in _replacements(question)]
    for judge in judges if places else ():
        owners, questions = zip(*places, strict=True)
        np.minimum.at(chances, list(owners), uncontradicted(judge_features(judge(questions))))
    return chances


def _replacements(question: Question) -> Iterator[Question]:
    a, x, b, y = question
    left, right = a.stems[slice(*x)], b.stems[slice(*y)]
    edits = SequenceMatcher(None, left, right).get_opcodes()
    for before, (tag, i, j, m, n) in pairwise(edits):
        shared = min(before[2] - before[1], AROUND)
        worded = any(a.content[x[0] + i : x[0] + j]) and any(b.content[y[0] + m : y[0] + n])
        if tag == "replace" and max(j - i, n - m) <= LONGEST and shared == AROUND and worded:
            yield Question(a, (x[0] + i - shared, x[0] + j), b, (y[0] + m - shared, y[0] + n))


def _conflict(question: Question) -> bool:
    """Other numbers, another direction, or two parties that have changed places."""
    a, x, b, y = question
    left, right = a.forms[slice(*x)], b.forms[slice(*y)]
    own, other = numbers(left), numbers(right)
    if own - other and other - own:
        return True
    if len(left) != len(right):
        return False
    places = [k for k, (p, q) in enumerate(zip(left, right, strict=True)) if p != q]
    if len(places) == 2 and [left[k] for k in places] == [right[k] for k in places[::-1]]:
        return places[1] - places[0] > 1 and {"and", "or", ","}.isdisjoint(left[slice(*places)])
    return any({left[k], right[k]} == DIRECTIONS for k in places)
