"""The small differences that undo an equivalence, and that a long likeness around them drowns."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

import numpy as np

from paraext.base.arrays import Floats
from paraext.meaning import Judge, Question, Questions
from paraext.meaning.chances import judge_features, uncontradicted
from paraext.text.numbers import is_numeral, numbers

LONGEST = 2  # Words that stand in the place of others.
AROUND = 2  # The same words on both sides that must come before them.
DIRECTIONS = {"to", "from"}


def agreement(judges: Sequence[Judge], questions: Questions) -> Floats:
    """Give each question the chance that no detail of one span contradicts the other."""
    asked = questions.listed()
    chances = np.array([not _has_conflict(question) for question in asked], float)
    rows = [(k, *spans) for k, question in enumerate(asked) for spans in _substitutions(question)]
    if not rows:
        return chances
    for judge in judges:
        owners, spans = np.array(rows)[:, 0], np.array(rows)[:, 1:]
        evidence = judge(Questions(questions.table, questions.links[owners], spans))
        np.minimum.at(chances, owners, uncontradicted(judge_features(evidence)))
    return chances


def _substitutions(question: Question) -> Iterator[tuple[int, int, int, int]]:
    """Find the few words that stand in the place of others, with the same words before them."""
    a, x, b, y = question
    left, right = a.stems[slice(*x)], b.stems[slice(*y)]
    edits = SequenceMatcher(None, left, right).get_opcodes()
    for before, (tag, i, j, m, n) in pairwise(edits):
        shared = min(before[2] - before[1], AROUND)
        has_content = any(a.content[x[0] + i : x[0] + j]) and any(b.content[y[0] + m : y[0] + n])
        if tag == "replace" and max(j - i, n - m) <= LONGEST and shared == AROUND and has_content:
            yield x[0] + i - shared, x[0] + j, y[0] + m - shared, y[0] + n


def _has_conflict(question: Question) -> bool:
    """Tell whether the spans have other numbers, another direction, or two parties swapped."""
    a, x, b, y = question
    left, right = a.forms[slice(*x)], b.forms[slice(*y)]
    if any(map(is_numeral, left)) and any(map(is_numeral, right)):
        a_numbers, b_numbers = numbers(left), numbers(right)
        if a_numbers - b_numbers and b_numbers - a_numbers:
            return True
    if len(left) != len(right):
        return False
    differing = [k for k, (p, q) in enumerate(zip(left, right, strict=True)) if p != q]
    if len(differing) == 2 and [left[k] for k in differing] == [right[k] for k in differing[::-1]]:
        return differing[1] - differing[0] > 1 and {"and", "or", ","}.isdisjoint(
            left[slice(*differing)]
        )
    return any({left[k], right[k]} == DIRECTIONS for k in differing)
