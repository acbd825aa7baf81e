"""The pipeline for a pair of sentences that a user brings, which starts inside the link."""

import logging
from typing import NamedTuple

from paraext.engine.limits import MOST_WORDS
from paraext.engine.plan import Plan
from paraext.engine.presenting import in_order
from paraext.engine.syntax_steps import LinkedText, parse, resolve_pronouns
from paraext.engine.word_steps import (
    align_words,
    aligned_pairs,
    extract_fragments,
    is_too_long,
    judge_links,
    judgement_of,
)
from paraext.inputs.pairs import NamedPair
from paraext.meaning.relating import relate_spans
from paraext.model.results import Fragment, Judgement, Related
from paraext.model.sentences import Pair

log = logging.getLogger("paraext")


class PreparedPair(NamedTuple):
    """A pair as it was given, and as the one item of `pairs` its sentences, ready to be aligned."""

    given: NamedPair
    pairs: list[Pair]


def prepare(plan: Plan, given: NamedPair) -> PreparedPair:
    """Parse the pair and resolve its pronouns, if the plan extracts fragments."""
    if is_too_long(given.pair):
        message = "pair %r has a sentence of over %d words, and gets no links"
        log.warning(message, given.name, MOST_WORDS)
    text = LinkedText([[sentence] for sentence in given.pair], [given.pair])
    if plan.fragments:
        text = parse(plan.fragments, text)
        text = resolve_pronouns(plan.fragments.syntax, text)
    return PreparedPair(given, text.pairs)


def fragments_of(plan: Plan, prepared: PreparedPair) -> list[Fragment]:
    """Extract the pair's fragments."""
    assert plan.fragments and plan.meaning
    given = prepared.given
    words = align_words(plan, prepared.pairs, [given.origins])
    return in_order(extract_fragments(plan.fragments, plan.meaning.loaded, words, given.name))


def relate(plan: Plan, prepared: PreparedPair) -> list[Related]:
    """Say how the pair's two sentences relate, or each of its pairs of spans if it has any."""
    assert plan.meaning
    given = prepared.given
    if given.spans is None:
        words = align_words(plan, prepared.pairs, [given.origins])
        judgements = judge_links(plan.meaning.loaded, words)
    else:
        judgements = _judge_spans(plan, prepared)
    return [
        Related(given.id, judgement.relation, judgement.meaning, judgement.wording)
        for judgement in judgements
    ]


def _judge_spans(plan: Plan, prepared: PreparedPair) -> list[Judgement]:
    assert plan.meaning
    ((a, b),) = prepared.pairs
    spans = prepared.given.spans or []
    answers = []
    if spans and not is_too_long((a, b)):
        aligned = aligned_pairs(plan, prepared.pairs, [prepared.given.origins])
        answers = relate_spans(plan.meaning.loaded, aligned, [spans])
    return [
        judgement_of(a.words[slice(*x)], b.words[slice(*y)], answers[k] if answers else None)
        for k, (x, y) in enumerate(spans)
    ]
