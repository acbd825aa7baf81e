"""From a sentence's edits to rewrites that differ from each other."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import prod

from paraext.pivot.rewrite.substitution import Edit

MIN_GAP = 2  # Words between two edits, so that each was scored among the words that stay.
REPEAT_PENALTY = 0.7  # A factor of an edit's priority, for each earlier rewrite of its words.


def combine_edits(edits: Sequence[Edit], min_score: float) -> Iterator[list[Edit]]:
    """Yield the edits of each rewrite, in the order of the sentence.

    Each edit leads one rewrite, those of untouched words first. The very best stands alone. Others
    are joined by more, as long as the probability that all are right is at least `min_score`.
    """
    leaders = list(edits)
    times_changed: Counter[int] = Counter()
    seen: set[frozenset[Edit]] = set()

    def priority(edit: Edit) -> float:
        return edit.score * REPEAT_PENALTY ** max(times_changed[k] for k in range(*edit.span))

    while leaders:
        leaders.sort(key=priority, reverse=True)
        chosen = [leaders.pop(0)]
        if seen:
            for edit in sorted(edits, key=priority, reverse=True):
                is_apart = all(_are_apart(edit, other) for other in chosen)
                if is_apart and joint_score([*chosen, edit]) >= min_score:
                    chosen.append(edit)
        if frozenset(chosen) in seen:
            del chosen[1:]
        seen.add(frozenset(chosen))
        times_changed.update(k for edit in chosen for k in range(*edit.span))
        yield sorted(chosen, key=lambda edit: edit.span)


def joint_score(edits: Sequence[Edit]) -> float:
    """Return the probability that all the edits are right."""
    return prod(edit.score for edit in edits)


def _are_apart(a: Edit, b: Edit) -> bool:
    return a.span[1] + MIN_GAP <= b.span[0] or b.span[1] + MIN_GAP <= a.span[0]
