"""The pipeline for a pair of sentences that a user brings, which starts inside the link."""

import logging
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from paraext.conflicts.search import ConflictSearch
from paraext.engine.judging import judge_links, judge_spans, unjudged
from paraext.engine.notices import ENGLISH_ENCODER, not_judged
from paraext.engine.plan import Plan
from paraext.engine.presenting import in_order
from paraext.engine.syntax_steps import LinkedText, parse, resolve_pronouns
from paraext.engine.word_steps import (
    WordAlignment,
    align_words,
    aligned_pairs,
    extract_fragments,
    is_too_long,
)
from paraext.inputs.pairs import NamedPair
from paraext.model.results import Fragment, Related
from paraext.model.sentences import MOST_WORDS, Pair
from paraext.text.language import SAMPLE_SENTENCES, is_foreign, is_foreign_sentence

log = logging.getLogger("paraext")


class PreparedPair(NamedTuple):
    """A pair as it was given, and as the one item of `pairs` its sentences, ready to be aligned."""

    given: NamedPair
    pairs: list[Pair]


def with_languages(plan: Plan, pairs: Iterable[NamedPair]) -> Iterator[NamedPair]:
    """Mark the pairs that are not in English, and say once what follows. It reads `pairs` twice.

    A pair that is too short to tell is taken to be as the first pairs are.
    """
    sample = [side.text for given in islice(pairs, SAMPLE_SENTENCES) for side in given.pair]
    by_default = is_foreign(sample[::2]) or is_foreign(sample[1::2])
    warnings = [ENGLISH_ENCODER] if plan.uses_english_encoder() else []
    if plan.meaning:
        warnings = [not_judged(plan)]
    for given in pairs:
        if any(is_foreign_sentence(side.text, by_default) for side in given.pair):
            given = given._replace(is_foreign=True)
            if warnings:
                log.warning(
                    "the language of pair %r, and maybe of others, %s", given.name, warnings.pop()
                )
        yield given


def prepare(plan: Plan, given: NamedPair) -> PreparedPair:
    """Parse the pair and resolve its pronouns, if the plan extracts fragments."""
    if is_too_long(given.pair):
        message = "pair %r has a sentence of over %d words, and gets no links"
        log.warning(message, given.name, MOST_WORDS)
    text = LinkedText([[sentence] for sentence in given.pair], [given.pair])
    if stage := _suited(plan, given).fragments:
        text = parse(stage, text)
        text = resolve_pronouns(stage.syntax, text)
    return PreparedPair(given, text.pairs)


def fragments_of(plan: Plan, prepared: PreparedPair) -> list[Fragment]:
    """Extract the pair's fragments."""
    assert plan.meaning
    stage = _suited(plan, prepared.given).fragments
    if not stage:
        return []
    words = _align(plan, prepared)
    return in_order(extract_fragments(stage, plan.meaning.loaded, words, prepared.given.name))


def relate(plan: Plan, prepared: PreparedPair) -> list[Related]:
    """Say how the pair's two sentences relate, or each of its pairs of spans if it has any."""
    assert plan.meaning
    given, judges = prepared.given, plan.meaning.loaded
    a, b = given.pair
    if given.spans is None:
        judgements = judge_links(judges, _align(plan, prepared))
    elif given.is_foreign or is_too_long(given.pair) or not given.spans:
        judgements = [unjudged(a.words[slice(*x)], b.words[slice(*y)]) for x, y in given.spans]
    else:
        search = ConflictSearch(aligned_pairs(plan, prepared.pairs, [given.origins]))
        judgements = judge_spans(judges, search, given.spans)
    return [
        Related(given.id, relation, meaning, wording, conflicts)
        for meaning, relation, wording, conflicts in judgements
    ]


def _align(plan: Plan, prepared: PreparedPair) -> WordAlignment:
    given = prepared.given
    foreign = [doc for doc, _ in given.origins if given.is_foreign]
    return align_words(_suited(plan, given), prepared.pairs, [given.origins], foreign)


def _suited(plan: Plan, given: NamedPair) -> Plan:
    return plan.for_other_languages() if given.is_foreign else plan
