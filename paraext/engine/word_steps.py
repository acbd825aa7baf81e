"""The steps inside links: aligning their words, and extracting fragments."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from paraext.conflicts.search import ConflictSearch
from paraext.coref import aliases
from paraext.coref.crossing import resolve_across_link
from paraext.coref.wording import resolved_span_text
from paraext.engine.plan import FragmentStage, Plan, WordStage
from paraext.fragments.rules import find_in_each
from paraext.fragments.spans import Match
from paraext.matching.order import DIGITS
from paraext.meaning.chances import Judges
from paraext.model.batches import Batch
from paraext.model.results import Fragment, Span
from paraext.model.sentences import MOST_WORDS, Origin, Pair, Sentence, WordSpan
from paraext.text.tokens import fold_all
from paraext.text.wording import wording
from paraext.words.aligned import AlignedPairs
from paraext.words.links import AlignedPair, WordLinks

Origins = tuple[Origin, Origin]
IndexPairs = list[list[int]]  # Word links: k × 2.


class WordAlignment(NamedTuple):
    """All the `pairs`, and the word links of those that need them: `aligned`, at `indices`.

    Those of them that `are_english` are the ones at `judged`, and the pairs of the `search`.
    """

    pairs: Sequence[Pair]
    are_english: list[bool]
    indices: list[int]
    aligned: AlignedPairs
    judged: list[int]
    search: ConflictSearch


def align_words(
    plan: Plan, pairs: Sequence[Pair], origins: list[Origins], foreign: Collection[str] = ()
) -> WordAlignment:
    """Link the words of the pairs that are neither verbatim copies, empty nor too long.

    `foreign` names the documents that are not in English.
    """
    are_english = [a[0] not in foreign and b[0] not in foreign for a, b in origins]
    indices = [k for k, pair in enumerate(pairs) if needs_word_links(pair)]
    english = aligned = aligned_pairs(
        plan, [pairs[k] for k in indices], [origins[k] for k in indices]
    )
    judged = [index for index in indices if are_english[index]]
    if judged != indices:
        english = AlignedPairs(list(compress(aligned, (are_english[index] for index in indices))))
    return WordAlignment(pairs, are_english, indices, aligned, judged, ConflictSearch(english))


def aligned_pairs(plan: Plan, pairs: list[Pair], origins: list[Origins]) -> AlignedPairs:
    """Link the words of all the pairs, and give pronouns and aliases the names that links show."""
    assert plan.words
    if plan.network:
        sentences = distinct_sentences(pairs)
        read = plan.network.loaded.read(sentences)
        if plan.learns_aliases and not plan.fragments:
            read = list(map(Sentence.with_parse, read, plan.network.loaded(read)))
        pairs = updated_pairs(pairs, dict(zip(sentences, read, strict=True)))
    linked = zip(link_words(plan.words, pairs), origins, strict=True)
    aligned = [AlignedPair(a, b, links, places) for ((a, b), links), places in linked]
    if plan.learns_aliases:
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


def extract_fragments(
    stage: FragmentStage, judges: Judges, words: WordAlignment, group: str
) -> list[Fragment]:
    """Extract the fragments of the aligned pairs, by the stage's rule.

    A pair that is not in English gets only those of a rule for any language, with no relation.
    """
    found: list[tuple[AlignedPair, list[Match]]] = []
    if words.judged:
        found += zip(
            words.search.pairs, stage.rule.cut(words.search, judges, stage.min_score), strict=True
        )
    if find := stage.rule.in_any_language:
        are_foreign = (not words.are_english[index] for index in words.indices)
        foreign = AlignedPairs(list(compress(words.aligned, are_foreign)))
        found += zip(foreign, find_in_each(find, foreign, stage.min_score), strict=True)
    return [_fragment(group, pair, match) for pair, matches in found for match in sorted(matches)]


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
