"""Each sentence's best partners in the other documents, and what of it they leave uncovered."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from math import log
from typing import NamedTuple

import numpy as np

from paraext.base.arrays import Floats, Ints
from paraext.matching.posterior import DEFAULT_MIN_SCORE, scored_candidates
from paraext.matching.similarity import Comparison
from paraext.matching.verdicts import with_verdicts
from paraext.model.batches import Batch
from paraext.model.sentences import Sentence
from paraext.model.verdicts import PositionVerdicts
from paraext.text.lexicon import NEGATIONS
from paraext.text.numbers import is_numeral, numbers
from paraext.text.tokens import is_word

# In one other document: how many partners are kept though they are no links, and the lowest score
# of any but the best.
MOST_PARTNERS, LEAST_FURTHER = 3, 0.1
DECISIVE_WORDS = NEGATIONS | {"before", "after"}  # They count, though they are stop words.
ALIKE = 0.55  # The cosine from which a word covers another. Names and numbers must be the same.


class Cover(NamedTuple):
    """What the other documents have of one sentence.

    `partners` are positions in the group with their scores, the best first. `missing` are spans of
    its characters.
    """

    partners: list[tuple[int, float]]
    covered: float
    missing: list[tuple[int, int]]


def coverage(
    batch: Batch,
    compare: Comparison,
    word_vectors: Sequence[Floats] | None,
    verdicts: PositionVerdicts,
    *,
    model: str,
) -> list[Cover]:
    """Describe each sentence. `word_vectors` let a synonym cover a word."""
    sentences = batch.sentences
    terms = list(map(_terms_of, sentences))
    holders = Counter(term for of_sentence in terms for term in set(of_sentence))
    covers = []
    for position, partners in enumerate(_best_partners(batch, compare, verdicts, model)):
        sentence = sentences[position]
        counted = _counted_words(sentence)
        found = {term for partner, _ in partners for term in terms[partner]}
        missing = [k for k in counted if terms[position][k] not in found]
        if word_vectors and partners and missing:
            others = np.vstack([word_vectors[partner] for partner, _ in partners])
            has_synonym = (word_vectors[position] @ others.T).max(1, initial=0) >= ALIKE
            missing = [k for k in missing if not (has_synonym[k] and _is_ordinary(sentence, k))]
        rarity = {k: log((len(sentences) + 5) / holders[terms[position][k]]) for k in counted}
        covered = 1 - sum(map(rarity.__getitem__, missing)) / (sum(rarity.values()) or 1)
        covers.append(Cover(partners, covered, list(_spans(sentence, counted, set(missing)))))
    return covers


def _best_partners(
    batch: Batch, compare: Comparison, verdicts: PositionVerdicts, model: str
) -> list[list[tuple[int, float]]]:
    """List each sentence's partners with their scores. A reviewer's verdicts have the last word."""
    document_of = np.repeat(np.arange(len(batch.lengths)), batch.lengths)

    def choose(positions: Ints, scores: Floats) -> list[tuple[int, int, float]]:
        sentence, other = np.hstack([positions, positions[::-1]])
        scores = np.tile(scores, 2)
        keys = sentence * len(batch.lengths) + document_of[other]
        order = np.lexsort([-scores, keys])
        ranks = np.arange(len(order)) - np.searchsorted(keys[order], keys[order])
        least = np.select(
            [ranks == 0, ranks < MOST_PARTNERS], [0, LEAST_FURTHER], DEFAULT_MIN_SCORE
        )
        kept = order[
            (scores[order] >= least) & batch.has_words[[sentence[order], other[order]]].all(0)
        ]
        return list(
            zip(sentence[kept].tolist(), other[kept].tolist(), scores[kept].tolist(), strict=True)
        )

    partners: list[dict[int, float]] = [{} for _ in range(len(batch))]
    for part in scored_candidates(
        with_verdicts(compare, len(batch), verdicts), batch, model, choose
    ):
        for sentence, other, score in part:
            partners[sentence][other] = score
    for pair, accepted in verdicts.links.items():
        for sentence, other in pair, pair[::-1]:
            partners[sentence].pop(other, None)
            partners[sentence] |= {other: 1.0} if accepted else {}
    return [sorted(scores.items(), key=lambda item: (-item[1], item[0])) for scores in partners]


def _terms_of(sentence: Sentence) -> list[object]:
    """Give each word as it is compared: by its stem, by its value, or as a negation."""
    terms: list[object] = list(sentence.stems)
    for index, form in enumerate(sentence.forms):
        if form in NEGATIONS:
            terms[index] = "not"
        elif form.isdigit() or is_numeral(form):
            terms[index] = frozenset(numbers((form,))) or form
    return terms


def _counted_words(sentence: Sentence) -> list[int]:
    """List a sentence's content words or, if it has none, all its words."""
    words = enumerate(zip(sentence.forms, sentence.content, strict=True))
    content = [k for k, (form, has_content) in words if has_content or form in DECISIVE_WORDS]
    return content or [k for k, form in enumerate(sentence.forms) if is_word(form)]


def _is_ordinary(sentence: Sentence, index: int) -> bool:
    """Tell whether a word is no number, no name by its capital, and none of DECISIVE_WORDS."""
    word = sentence.words[index]
    return word.isalpha() and not (word[0].isupper() or is_numeral(word) or word in DECISIVE_WORDS)


def _spans(sentence: Sentence, counted: list[int], missing: set[int]) -> Iterator[tuple[int, int]]:
    """Join the missing words that no covered one stands between into spans of characters."""
    for is_missing, run in groupby(counted, missing.__contains__):
        if is_missing:
            indices = list(run)
            yield sentence.offsets(indices[0], indices[-1] + 1)
