"""The small differences that undo an equivalence, and that a long likeness around them drowns."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

import numpy as np

from paraext.base.arrays import Floats
from paraext.meaning import Judge, Question, Questions
from paraext.meaning.chances import judge_features, uncontradicted
from paraext.text.numbers import is_numeral, numbers

LONGEST, AROUND = 2, 2  # Words that stand in the place of others, and the same ones beside them.
DIRECTIONS = {"to", "from"}


def agreement(judges: Sequence[Judge], questions: Questions) -> Floats:
    """For each pair, the chance that no detail contradicts."""
    asked = questions.listed()
    chances = np.array([not _conflict(question) for question in asked], float)
    rows = [(k, *spans) for k, question in enumerate(asked) for spans in _replacements(question)]
    for judge in judges if rows else ():
        owners, spans = np.array(rows)[:, 0], np.array(rows)[:, 1:]
        evidence = judge(Questions(questions.table, questions.links[owners], spans))
        np.minimum.at(chances, owners, uncontradicted(judge_features(evidence)))
    return chances


def _replacements(question: Question) -> Iterator[tuple[int, int, int, int]]:
    """Find the few words that stand in the place of others, with the same words before them."""
    a, x, b, y = question
    left, right = a.stems[slice(*x)], b.stems[slice(*y)]
    edits = SequenceMatcher(None, left, right).get_opcodes()
    for before, (tag, i, j, m, n) in pairwise(edits):
        shared = min(before[2] - before[1], AROUND)
        worded = any(a.content[x[0] + i : x[0] + j]) and any(b.content[y[0] + m : y[0] + n])
        if tag == "replace" and max(j - i, n - m) <= LONGEST and shared == AROUND and worded:
            yield x[0] + i - shared, x[0] + j, y[0] + m - shared, y[0] + n


def _conflict(question: Question) -> bool:
    """Other numbers, another direction, or two parties that have changed places."""
    a, x, b, y = question
    left, right = a.forms[slice(*x)], b.forms[slice(*y)]
    if any(map(is_numeral, left)) and any(map(is_numeral, right)):
        ours, theirs = numbers(left), numbers(right)
        if ours - theirs and theirs - ours:
            return True
    if len(left) != len(right):
        return False
    places = [k for k, (p, q) in enumerate(zip(left, right, strict=True)) if p != q]
    if len(places) == 2 and [left[k] for k in places] == [right[k] for k in places[::-1]]:
        return places[1] - places[0] > 1 and {"and", "or", ","}.isdisjoint(left[slice(*places)])
    return any({left[k], right[k]} == DIRECTIONS for k in places)
