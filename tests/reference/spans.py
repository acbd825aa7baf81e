"""What word links say of two spans, by going through every word."""

from itertools import product
from math import dist, hypot, log1p

from paraext.text.tokens import is_content, is_word
from tests.reference.words import with_names

IF_PARALLEL = [
    *("leakage", "likeness of the spans", "first words linked", "last words linked"),
    *(f"{kind} without a partner, {side}" for kind in ("words", "stop words") for side in "ab"),
]


def leakage_and_joined(chances, x, y):
    """Sum the cost of the links that leave two spans, and the chances of those inside them."""
    leakage = joined = 0
    for i, j in product(range(len(chances)), range(len(chances[0]))):
        inside = (x[0] <= i < x[1]) + (y[0] <= j < y[1])
        joined += chances[i][j] * (inside == 2)
        leakage -= log1p(-min(chances[i][j], 0.99)) * (inside == 1)
    return leakage, joined


def cell(pair, i, j):
    """Return two words' chance of a link, their similarity, and whether they share a stem."""
    a, b, links, _ = pair
    chance, same = float(pair.chances[i, j]), a.stems[i] == b.stems[j]
    if links.cosines is None:
        return chance, max(chance, same), same
    return chance, with_names(max(float(links.cosines[i, j]), 0), a, b, i, j), same


def side_features(sentence, best, other_count):
    """Compute one span's features.

    `best` has each word's best chance, similarity and sameness in the other span.
    """
    content = {k: values for k, values in best.items() if is_content(sentence.forms[k])}
    stops = [
        values for k, values in best.items() if is_word(sentence.forms[k]) and k not in content
    ]
    count, unlinked = len(content), sum(1 - chance for chance, _, _ in content.values())
    similarities = [similarity for _, similarity, _ in content.values()]
    names = [same for k, (*_, same) in content.items() if k and sentence.words[k][0].isupper()]
    return {
        "length": log1p(count),
        "surplus": log1p(max(count - other_count, 0)),
        "words without a partner": log1p(unlinked),
        "share without a partner": (unlinked + 0.1) / (count + 0.2),
        "likeness": (sum(similarities) + 0.05) / (count + 0.1),
        "least likeness": min([1, *similarities]),
        "same words": sum(same for *_, same in content.values()) / (count + 0.1),
        "other name": float(not all(names)),
        "stop words without a partner": log1p(sum(1 - chance for chance, _, _ in stops)),
    }


def measure(pair, x, y):
    """Compute the features of two spans, by name."""
    a, b, chances = range(*x), range(*y), pair.chances.tolist()
    leakage, joined = leakage_and_joined(chances, x, y)
    pooled = min(0.5 + joined / max(len(a), len(b)) / 2, 1)
    if pair.links.cosines is not None:
        inside = pair.a.word_vectors[slice(*x)].tolist(), pair.b.word_vectors[slice(*y)].tolist()
        sums = [list(map(sum, zip(*vectors, strict=True))) for vectors in inside]
        pooled = 1 - dist(*([value / hypot(*total) for value in total] for total in sums)) ** 2 / 2
    features = {
        "parallel": min(sum(map(sum, chances)) / max(len(chances), len(chances[0])), 1),
        "leakage": min(leakage, 2.5),
        "likeness of the spans": pooled,
        "first words linked": chances[a[0]][b[0]],
        "last words linked": chances[a[-1]][b[-1]],
    }
    of_a = {i: tuple(map(max, zip(*(cell(pair, i, j) for j in b), strict=True))) for i in a}
    of_b = {j: tuple(map(max, zip(*(cell(pair, i, j) for i in a), strict=True))) for j in b}
    counts = [sum(map(is_content, s.forms[slice(*z)])) for s, z in ((pair.a, x), (pair.b, y))]
    sides = {
        "a": side_features(pair.a, of_a, counts[1]),
        "b": side_features(pair.b, of_b, counts[0]),
    }
    features |= {f"{name}, {k}": value for k in sides for name, value in sides[k].items()}
    return features | {
        f"if parallel: {name}": features[name] * features["parallel"] for name in IF_PARALLEL
    }


def explained(pair, is_first):
    """List each content word's best similarity in the other sentence, or else its best link."""
    sentence, other = (pair.a, pair.b) if is_first else (pair.b, pair.a)
    column = 0 if pair.links.cosines is None else 1
    return [
        max(cell(pair, *((k, m) if is_first else (m, k)))[column] for m in range(len(other.words)))
        * is_content(form)
        for k, form in enumerate(sentence.forms)
    ]


def rivals(pairs, scores, index):
    """Compute a link's features against the other links of its two sentences."""
    features = {"share its own": [], "words its own": [], "rival": []}
    for is_first, rival_key in zip((True, False), pairs[index].rival_keys, strict=True):
        others = [k for k, pair in enumerate(pairs) if rival_key in pair.rival_keys and k != index]
        claims = [
            explained(pairs[k], pairs[k].rival_keys[0] == rival_key)
            for k in others
            if scores[k] > 0.2
        ]
        words = zip(explained(pairs[index], is_first), *claims, strict=True)
        unclaimed = sum(max(ours - max(theirs, default=0), 0) for ours, *theirs in words)
        content = sum(map(is_content, pairs[index][not is_first].forms))
        features["share its own"].append(unclaimed / (content + 1))
        features["words its own"].append(log1p(unclaimed))
        features["rival"].append(max((scores[k] for k in others), default=0))
    ends = {"lower": min, "higher": max}
    return {f"{name}: {end}": ends[end](both) for name, both in features.items() for end in ends}
