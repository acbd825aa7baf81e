"""Pairs that a user brings, which start below the link."""

import logging
from collections.abc import Iterator

from paraext.engine import findings
from paraext.engine.analysis import analysed, barren, too_long, worded
from paraext.engine.group import Linked
from paraext.engine.limits import MOST_WORDS
from paraext.engine.plan import Plan
from paraext.inputs.pairs import NamedPair
from paraext.meaning.relating import of_sentences, of_spans
from paraext.model.results import NO_ALIGNMENT, Judgement, Related, Result
from paraext.words.aligned import AlignedPairs

log = logging.getLogger("paraext")


def link(plan: Plan, given: NamedPair) -> Linked:
    pair, name = given.pair, given.name
    if too_long(pair):
        log.warning("pair %r has a sentence of over %d words, and gets no links", name, MOST_WORDS)
    pairs = analysed(plan.cutting, [[side] for side in pair], [pair]) if plan.cutting else [pair]
    return Linked(Result(name, [], [], [], NO_ALIGNMENT), pairs, [given.origins], given=given)


def relate(plan: Plan, linked: Linked) -> list[Related]:
    assert linked.given
    return [Related(linked.given.id, v.relation, v.meaning, v.wording) for v in _of(plan, linked)]


def _of(plan: Plan, linked: Linked) -> Iterator[Judgement]:
    assert plan.judging and linked.given
    ((a, b),), spans, judges = linked.pairs, linked.given.spans, plan.judging.loaded
    unread = barren((a, b)) if spans is None else too_long((a, b)) or not spans
    found = AlignedPairs([]) if unread else worded(plan, linked.pairs, linked.origins)
    if spans is None:
        yield findings.verdict(a.words, b.words, next(iter(of_sentences(judges, found)), None))
        return
    judged = iter(of_spans(judges, found, [spans] * len(found)))
    for x, y in spans:
        yield findings.verdict(a.words[slice(*x)], b.words[slice(*y)], next(judged, None))
