"""From a sentence's edits to rewrites that differ from each other."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import prod

from paraext.pivot.rewrite.edit_scores import Edit

APART = 2  # Words between two edits, so that each was judged among the words that stay.
REPEATED = 0.7  # What is left of an edit's claim, for each earlier rewrite that changes its words.


def varied(edits: Sequence[Edit], lowest: float) -> Iterator[list[Edit]]:
    """Each edit leads one rewrite, those of untouched words first.

    The very best stands alone. Others are joined by more, as long as the chance that all are
    right is at least `lowest`.
    """
    left, used, seen = list(edits), Counter[int](), set[frozenset[Edit]]()

    def claim(edit: Edit) -> float:
        return edit.score * REPEATED ** max(used[word] for word in range(*edit.span))

    while left:
        left.sort(key=claim, reverse=True)
        chosen = [left.pop(0)]
        for edit in sorted(edits, key=claim, reverse=True) if seen else ():
            if all(_apart(edit, own) for own in chosen) and chance([*chosen, edit]) >= lowest:
                chosen.append(edit)
        if frozenset(chosen) in seen:
            del chosen[1:]
        seen.add(frozenset(chosen))
        used.update(word for own in chosen for word in range(*own.span))
        yield sorted(chosen, key=lambda own: own.span)


def chance(edits: Sequence[Edit]) -> float:
    return prod(own.score for own in edits)


def _apart(a: Edit, b: Edit) -> bool:
    return a.span[1] + APART <= b.span[0] or b.span[1] + APART <= a.span[0]
