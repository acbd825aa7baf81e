"""The steps inside links: aligning their words, judging them, and extracting fragments."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from paraext.base.arrays import Floats
from paraext.coref import aliases
from paraext.coref.crossing import resolve_across_link
from paraext.coref.wording import resolved_span_text
from paraext.engine.limits import MOST_WORDS
from paraext.engine.plan import FragmentStage, Plan, WordStage
from paraext.fragments.spans import Match
from paraext.matching.order import DIGITS
from paraext.meaning.chances import Judges
from paraext.meaning.relating import relate_sentences
from paraext.model.batches import Batch
from paraext.model.results import Fragment, Judgement, Relation, Span
from paraext.model.sentences import Origin, Pair, Sentence, WordSpan
from paraext.text.tokens import fold_all
from paraext.text.wording import wording
from paraext.words.aligned import AlignedPairs
from paraext.words.links import AlignedPair, WordLinks

Origins = tuple[Origin, Origin]
IndexPairs = list[list[int]]  # Word links: k × 2.


class WordAlignment(NamedTuple):
    """All the `pairs`, and the word links of those that need them: `aligned`, at `indices`."""

    pairs: Sequence[Pair]
    indices: list[int]
    aligned: AlignedPairs


def align_words(plan: Plan, pairs: Sequence[Pair], origins: list[Origins]) -> WordAlignment:
    """Link the words of the pairs that are neither verbatim copies, empty nor too long."""
    indices = [k for k, pair in enumerate(pairs) if needs_word_links(pair)]
    aligned = aligned_pairs(plan, [pairs[k] for k in indices], [origins[k] for k in indices])
    return WordAlignment(pairs, indices, aligned)


def aligned_pairs(plan: Plan, pairs: list[Pair], origins: list[Origins]) -> AlignedPairs:
    """Link the words of all the pairs, and give pronouns and aliases the names that links show."""
    assert plan.words
    if plan.network:
        sentences = distinct_sentences(pairs)
        read = plan.network.loaded.read(sentences)
        pairs = updated_pairs(pairs, dict(zip(sentences, read, strict=True)))
    linked = zip(link_words(plan.words, pairs), origins, strict=True)
    aligned = [AlignedPair(a, b, links, places) for ((a, b), links), places in linked]
    if plan.fragments and plan.fragments.rule.names_across_links and plan.fragments.syntax.resolver:
        aligned = aliases.with_aliases(aliases.learn_aliases(aligned), aligned)
        aligned = [
            AlignedPair(*resolve_across_link(a, b, links), links, places)
            for a, b, links, places in aligned
        ]
    return AlignedPairs(aligned)


def link_words(stage: WordStage, pairs: list[Pair]) -> Iterator[tuple[Pair, WordLinks]]:
    """Yield each pair, with the word vectors that the aligner needed, and its word links."""
    short = [pair for pair in pairs if not is_too_long(pair)]
    bare = [sentence for sentence in distinct_sentences(short) if sentence.word_vectors is None]
    if stage.encoder and bare:
        encoded = stage.encoder.loaded.encode(Batch.of(bare), words=True).attached(bare)
        new = dict(zip(bare, encoded, strict=True))
        pairs, short = updated_pairs(pairs, new), updated_pairs(short, new)
    links = dict(zip(short, stage.link(short), strict=True)) if short else {}
    return ((pair, links.get(pair) or _no_links(pair)) for pair in pairs)


def word_link_indices(words: WordAlignment) -> list[IndexPairs]:
    """List each pair's word links. In a verbatim copy, each word is linked to itself."""
    known = zip(words.indices, words.aligned, strict=True)
    links: dict[int, IndexPairs] = {index: pair.links.pairs.tolist() for index, pair in known}
    for index, pair in enumerate(words.pairs):
        if index not in links:
            copied = len(pair[0].words) if is_verbatim(pair) else 0
            links[index] = [[word, word] for word in range(copied)]
    return [links[index] for index in range(len(words.pairs))]


def judge_links(
    judges: Judges, words: WordAlignment, scores: Floats | None = None
) -> list[Judgement]:
    """Say how the two sentences of each pair relate. Pairs that a user brings have no `scores`."""
    aligned_scores = None if scores is None else scores[words.indices]
    answers = relate_sentences(judges, words.aligned, aligned_scores)
    by_index = dict(zip(words.indices, answers, strict=True))
    return [judgement_of(a.words, b.words, by_index.get(k)) for k, (a, b) in enumerate(words.pairs)]


def judgement_of(a: list[str], b: list[str], answer: tuple[Relation, float] | None) -> Judgement:
    """Join the judges' relation and meaning with the wording of two lists of words.

    There is no `answer` where the words are the same, none, or too many.
    """
    difference = round(wording(a, b), DIGITS)
    if not difference:
        return Judgement(1.0, "equivalent", 0.0)
    if answer:
        relation, meaning = answer
        return Judgement(round(meaning, DIGITS), relation, difference)
    if not (a and b):
        return Judgement(0.0, "other", difference)
    return Judgement(None, None, difference)


def extract_fragments(
    stage: FragmentStage, judges: Judges, words: WordAlignment, group: str
) -> list[Fragment]:
    """Extract the fragments of the aligned pairs, by the stage's rule."""
    if not words.aligned:
        return []
    matches_by_pair = stage.rule.cut(words.aligned, judges, stage.min_score)
    return [
        _fragment(group, pair, match)
        for pair, matches in zip(words.aligned, matches_by_pair, strict=True)
        for match in sorted(matches)
    ]


def needs_word_links(pair: Pair) -> bool:
    """Say whether an aligner can teach us anything about the pair."""
    a, b = pair
    return bool(a.words and b.words) and not (is_verbatim(pair) or is_too_long(pair))


def is_verbatim(pair: Pair) -> bool:
    a, b = pair[0].words, pair[1].words
    return len(a) == len(b) and fold_all(a) == fold_all(b) and not wording(a, b)


def is_too_long(pair: Pair) -> bool:
    return max(len(sentence.words) for sentence in pair) > MOST_WORDS


def distinct_sentences(pairs: Iterable[Pair]) -> list[Sentence]:
    return list(dict.fromkeys(sentence for pair in pairs for sentence in pair))


def updated_pairs(pairs: list[Pair], new: Mapping[Sentence, Sentence]) -> list[Pair]:
    return [(new.get(a, a), new.get(b, b)) for a, b in pairs]


def _no_links(pair: Pair) -> WordLinks:
    a, b = (np.full(len(sentence.words), -1.0) for sentence in pair)
    return WordLinks(np.empty((0, 2), np.int64), np.empty(0), a, b)


def _fragment(group: str, pair: AlignedPair, match: Match) -> Fragment:
    a = _span(pair.origins[0], pair.a, match.a)
    b = _span(pair.origins[1], pair.b, match.b)
    difference = wording(pair.a.words[slice(*match.a)], pair.b.words[slice(*match.b)])
    score = round(match.score, DIGITS)
    return Fragment(group, a, b, score, match.label, match.relation, round(difference, DIGITS))


def _span(origin: Origin, sentence: Sentence, words: WordSpan) -> Span:
    start, end = sentence.offsets(*words)
    return Span(*origin, start, end, sentence.text[start:end], resolved_span_text(sentence, *words))
