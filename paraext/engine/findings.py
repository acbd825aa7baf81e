"""From what is found in a group's working order to the records that are shown."""

from collections.abc import Iterable, Mapping

from paraext.coref.wording import resolved
from paraext.corrections.applying import place_of
from paraext.fragments.spans import Match
from paraext.matching.order import DIGITS, rounded
from paraext.model.documents import name_order
from paraext.model.results import (
    Fragment,
    Judgement,
    Passage,
    Relation,
    Segment,
    SegmentSpans,
    Span,
    turned,
)
from paraext.model.sentences import Origin, Pair, Sentence, WordSpan
from paraext.text.wording import wording
from paraext.words.links import AlignedPair

Origins = tuple[Origin, Origin]


def verdicts(
    pairs: list[Pair], origins: list[Origins], judged: Mapping[int, tuple[Relation, float]]
) -> list[Judgement]:
    """In the order of a result's links."""
    shown = sorted(range(len(pairs)), key=lambda k: _place(*_by_name(origins[k])))
    found = [verdict(a.words, b.words, judged.get(k)) for k, (a, b) in enumerate(pairs)]
    return [_as_shown(found[k], origins[k]) for k in shown]


def verdict(a: list[str], b: list[str], judged: tuple[Relation, float] | None) -> Judgement:
    """Words that are not `judged` are the same, none, or too many."""
    differ = round(wording(a, b), DIGITS)
    if not differ:
        return Judgement(1.0, "equivalent", 0.0)
    if judged:
        return Judgement(round(judged[1], DIGITS), judged[0], differ)
    return Judgement(None, None, differ) if a and b else Judgement(0.0, "other", differ)


def fragments(
    group: str, pairs: Iterable[AlignedPair], matches: list[list[Match]]
) -> list[Fragment]:
    found = (
        _fragment(group, pair, match)
        for pair, own in zip(pairs, matches, strict=True)
        for match in sorted(own)
    )
    return sorted(found, key=place_of)


def segments(
    group: str, origins: list[Origin], texts: list[str], runs: SegmentSpans
) -> list[Segment]:
    """`origins` and `texts` are those of the sentences that `runs` counts in."""

    def passage(start: int, end: int) -> Passage:
        doc, index = origins[start]
        return Passage(doc, list(range(index, index + end - start)), " ".join(texts[start:end]))

    found = {}
    for (i, j, m, n), score in zip(runs.spans.tolist(), rounded(runs.scores).tolist(), strict=True):
        a, b = sorted((passage(i, j), passage(m, n)), key=lambda own: name_order(own.doc))
        found[_place((a.doc, a.sentences[0]), (b.doc, b.sentences[0]))] = Segment(
            group, a, b, score
        )
    return [found[place] for place in sorted(found)]


def _fragment(group: str, pair: AlignedPair, match: Match) -> Fragment:
    a, b = map(_span, pair.origins, (pair.a, pair.b), (match.a, match.b))
    differ = wording(pair.a.words[slice(*match.a)], pair.b.words[slice(*match.b)])
    relation: Relation | None = match.relation
    if _by_name(pair.origins) != pair.origins:
        a, b, relation = b, a, turned(relation)
    score = round(match.score, DIGITS)
    return Fragment(group, a, b, score, match.label, relation, round(differ, DIGITS))


def _span(origin: Origin, sentence: Sentence, words: WordSpan) -> Span:
    start, end = sentence.offsets(*words)
    return Span(*origin, start, end, sentence.text[start:end], resolved(sentence, *words))


def _as_shown(own: Judgement, origins: Origins) -> Judgement:
    return own if _by_name(origins) == origins else own._replace(relation=turned(own.relation))


def _by_name(origins: Origins) -> Origins:
    a, b = origins
    return (b, a) if name_order(b[0]) < name_order(a[0]) else (a, b)


def _place(a: Origin, b: Origin) -> tuple[str, str, int, int]:
    return name_order(a[0]), name_order(b[0]), a[1], b[1]
