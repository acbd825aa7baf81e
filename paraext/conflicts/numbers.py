"""A quantity in the place of another: an amount, a unit, a sign, a currency, a date or a time."""

import re
from collections import defaultdict

import numpy as np

from paraext.base.arrays import Ints
from paraext.conflicts.comparison import Comparison
from paraext.conflicts.places import NO_SUSPECTS, Suspects, distinct_pairs, facing, lower_and_higher
from paraext.conflicts.quantities import (
    Quantity,
    are_compatible,
    comparable_values,
    quantities_at,
)
from paraext.conflicts.words import NOTHING, Trait
from paraext.text.numbers import SCALES

YEAR = re.compile("1[0-9]{3}|20[0-9]{2}")
VAGUE = frozenset(["one", "first", "second", "both", *SCALES])  # Often no exact count.
OF_THE_PAIR = (
    "comparable",
    "both have units",
    "same figure",
    "same hedge",
    "calendar",
    "one year",
    "two years",
    "article",
)


def suspects(comparison: Comparison) -> Suspects:
    """Pair the quantities that the other side lacks, and a count with "a" before the same noun."""
    by_side = _quantities_by_side(comparison)
    quantities = {row: quantity for found in by_side.values() for row, quantity in found.items()}
    is_surplus, is_there = np.zeros((2, len(comparison.word)), bool)
    for side, found in by_side.items():
        for row, quantity in found.items():
            there = sum(
                are_compatible(quantity, other) for other in by_side.get(side ^ 1, {}).values()
            )
            here = sum(are_compatible(quantity, other) for other in found.values())
            is_surplus[row], is_there[row] = here > there, there > 0
    if not is_surplus.any():
        return NO_SUSPECTS
    rows = facing(comparison, is_surplus, is_surplus, far=True)
    articles = _articles_facing(comparison, np.flatnonzero(is_surplus & ~is_there))
    quantities |= {
        noun: Quantity(article, article, article + 1, 1.0) for _, noun, article in articles.tolist()
    }
    rows = np.concatenate([rows, distinct_pairs(articles[:, 0], articles[:, 1])])

    pairs = [(quantities[i], quantities[j]) for i, j in rows.tolist()]
    kept = [k for k, pair in enumerate(pairs) if _may_conflict(*pair)]
    rows, pairs = rows[kept], [pairs[k] for k in kept]
    forms = comparison.words.forms
    described = np.array([_describe(a, b, forms) for a, b in pairs], float)
    features = dict(zip(OF_THE_PAIR, described.reshape(-1, len(OF_THE_PAIR)).T, strict=True))
    heads = [forms[quantity.head] for pair in pairs for quantity in pair]
    surplus = comparison.count_by_side(is_surplus)
    features |= lower_and_higher(
        {
            "also there": is_there[rows],
            "vague": np.reshape([form in VAGUE for form in heads], (-1, 2)),
            "digits": np.reshape([form[-1:].isdigit() for form in heads], (-1, 2)),
            "surplus": np.log1p(surplus[comparison.side[rows]]),
        }
    )
    spans = np.array([(a.start, a.end, b.start, b.end) for a, b in pairs], np.int64)
    return Suspects(rows, spans.reshape(-1, 4), features)


def _quantities_by_side(comparison: Comparison) -> dict[int, dict[int, Quantity]]:
    """Read the quantities that may have a rival, by side and row, in the table's words."""
    table = comparison.words.table
    is_quantity = comparison.have(Trait.QUANTITY)
    has_rival = comparison.count_by_side(is_quantity) > 0
    rows = np.flatnonzero(is_quantity)
    counts_linked_noun = (
        comparison.is_linked[comparison.governors[rows]] & ~comparison.is_linked[rows]
    )
    has_rival[comparison.side[rows[counts_linked_noun]] ^ 1] = True
    rows = rows[has_rival[comparison.side[rows] ^ 1]]
    rows_by_side: dict[int, dict[int, int]] = defaultdict(dict)
    for side, word, row in np.stack(
        [comparison.side[rows], comparison.word[rows], rows], 1
    ).tolist():
        rows_by_side[side][word] = row
    by_side = {}
    for side, row_of in rows_by_side.items():
        index = table.sides[comparison.links[side // 2], side % 2]
        offset = int(table.starts[index])
        found = quantities_at(table.sentences[index], [word - offset for word in row_of])
        by_side[side] = {row_of[q.head + offset]: q.shifted(offset) for q in found}
    return by_side


def _articles_facing(comparison: Comparison, counts: Ints) -> Ints:
    """Find the counts whose nouns have "a" on the other side: rows of count, noun and article."""
    words = comparison.words
    articles = np.full(len(words.heads), NOTHING)
    indefinite = np.flatnonzero(words.have(Trait.INDEFINITE))
    articles[words.heads[indefinite]] = indefinite
    articles[words.heads[words.have(Trait.QUANTITY)]] = articles[NOTHING] = NOTHING
    nouns = comparison.partners[comparison.governors[counts]]
    found = np.stack([counts, nouns, articles[comparison.word[nouns]]], 1)
    is_count = (comparison.roles[counts] == hash("nummod")) & comparison.is_copied[nouns]
    is_inside = found[:, 2] >= comparison.spans[comparison.side[nouns], 0]
    return found.compress(is_count & is_inside & ~comparison.have(Trait.QUANTITY)[nouns], axis=0)


def _may_conflict(a: Quantity, b: Quantity) -> bool:
    """Tell whether two quantities differ. A weekday can differ only from a weekday, and so on."""
    if a.is_calendar or b.is_calendar:
        return a.units == b.units and a.value != b.value
    return not are_compatible(a, b)


def _describe(a: Quantity, b: Quantity, forms: list[str]) -> tuple[bool, ...]:
    """Give the features in OF_THE_PAIR."""
    years = sum(bool(YEAR.fullmatch(forms[side.head])) and not side.units for side in (a, b))
    return (
        any(comparable_values(a, b)),
        bool(a.units and b.units),
        abs(a.value) == abs(b.value),
        a.hedge == b.hedge,
        a.is_calendar,
        years == 1,
        years == 2,
        forms[a.head] in ("a", "an") or forms[b.head] in ("a", "an"),
    )
