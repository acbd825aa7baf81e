"""Which pairs of patterns make a rule.

Most pairs that share a pivot only lose, add or exchange a small word, as "of [NP,1]" and
"in [NP,1]" do, and those are mostly wrong.
"""

from itertools import pairwise

from paraext.fragments.vetoes import contradict
from paraext.pivot.syntax.inflection import is_variant, readings
from paraext.pivot.syntax.patterns import SLOT
from paraext.text.tokens import is_content

ARTICLES, CONJUNCTIONS = frozenset(["the", "a", "an"]), frozenset(["and", "or"])
OWNING = frozenset(["'s", "'"])


def is_sound(label: str, phrase: str, paraphrase: str, crosses: bool) -> bool:
    a, b = phrase.split(), paraphrase.split()
    if _misplaces(a) or _misplaces(b) or (label == "NP" and _determiner(a) != _determiner(b)):
        return False
    x, y = _words(a), _words(b)
    contents = any(map(is_content, x)), any(map(is_content, y))
    if not any(contents):
        return crosses and _rejoins(label, a, b)
    return all(contents) and not contradict(x, y) and (crosses or _rewords(x, y))


def _words(tokens: list[str]) -> list[str]:
    return [own for own in tokens if not (SLOT.fullmatch(own) or own in ARTICLES)]


def _rejoins(label: str, a: list[str], b: list[str]) -> bool:
    """Parts may change places around a conjunction, or where their relation is marked otherwise.

    Two prepositions seldom reverse each other, and a compound does not say what its relation is.
    """
    x, y = _words(a), _words(b)
    if not CONJUNCTIONS.isdisjoint(x + y):
        return x == y
    if label != "NP" or (len(x), len(y)) != (1, 1) or (x[0] in OWNING) == (y[0] in OWNING):
        return False
    # An owner stands in for one article, and each part keeps any other.
    return len({sum(own in ARTICLES | OWNING for own in side) for side in (a, b)}) == 1


def _rewords(a: list[str], b: list[str]) -> bool:
    """Whether each side has a content word of its own, in a form that can stand for the other."""
    p, q = (list(filter(is_content, side)) for side in (a, b))
    if set(p) <= set(q) or set(q) <= set(p) or is_variant(p, q):
        return False
    tags = ((readings(p[at]).keys(), readings(q[at]).keys()) for at in (0, -1))
    return not all(own and other and own.isdisjoint(other) for own, other in tags)


def _misplaces(tokens: list[str]) -> bool:
    """A whole noun phrase fits neither after an article nor in a compound, nor a plural there."""
    return any(
        (second.startswith("[NP,") and (first in ARTICLES or first.startswith(("[N", "[JJ"))))
        or (first.startswith(("[NP,", "[NNS,")) and second.startswith("[N"))
        for first, second in pairwise(tokens)
    )


def _determiner(tokens: list[str]) -> str:
    """An owner makes a phrase definite. A noun phrase in the first slot brings its own."""
    first = "a" if tokens[0] == "an" else tokens[0]
    if not OWNING.isdisjoint(tokens):
        return "the"
    return "its own" if first.startswith("[NP,") else "" if is_content(first) else first
