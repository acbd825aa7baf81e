"""Finding the conflicts of pairs of spans. bench/fitting/fit_conflicts.py fits the weights."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from paraext.base.arrays import Bools, Floats, Ints, starts_of
from paraext.conflicts import modality, names, negation, numbers, opposites, roles
from paraext.conflicts.comparison import Comparison, LinkedWords
from paraext.conflicts.places import Suspects, place_features
from paraext.conflicts.words import ParsedWords
from paraext.model.results import ConflictKind
from paraext.model.sentences import WordSpan
from paraext.weights import Features, load_perceptron, sigmoid
from paraext.words.aligned import AlignedPairs

# Where two conflicts share words, the earlier kind is reported.
SUSPECTS: dict[ConflictKind, Callable[[Comparison], Suspects]] = {
    "negation": negation.suspects,
    "number": numbers.suspects,
    "name": names.suspects,
    "modality": modality.suspects,
    "opposite": opposites.suspects,
    "role": roles.suspects,
}


class WordConflict(NamedTuple):
    """A conflict between the span of words `x` in a pair's first sentence and `y` in its second."""

    kind: ConflictKind
    x: WordSpan
    y: WordSpan

    def overlaps(self, x: WordSpan, y: WordSpan) -> bool:
        """Tell whether either of these spans shares a word with the conflict."""
        return any(
            own[0] < span[1] and span[0] < own[1] for own, span in ((self.x, x), (self.y, y))
        )


class Findings(NamedTuple):
    """For each pair of spans, its `conflicts` and the chance of its likeliest suspect.

    A pair has a conflict just where that chance is over a half. `negated_opposites` marks the pairs
    in which one side negates the opposite of a word of the other, which misleads the judges.
    """

    conflicts: list[list[WordConflict]]
    chances: Floats
    negated_opposites: Bools


class Described(NamedTuple):
    """The suspects of one kind: the pair of each, its two spans of words (n × 4), its features."""

    kind: ConflictKind
    pairs: Ints
    spans: Ints
    features: Features


class ConflictSearch:
    """The search for conflicts in some aligned pairs of English sentences."""

    def __init__(self, pairs: AlignedPairs) -> None:
        self.pairs = pairs

    @cached_property
    def in_sentences(self) -> Findings:
        """What is found between the whole sentences of each pair."""
        return self.in_spans(np.arange(len(self.pairs)), self.pairs.table.whole_spans)

    def in_spans(self, links: Ints, spans: Ints) -> Findings:
        """Search pairs of spans. Each row of `spans` is in the pair that `links` names for it."""
        findings = Findings([[] for _ in links], np.zeros(len(links)), np.zeros(len(links), bool))
        for suspects in self.suspects(links, spans):
            chances = sigmoid(odds_of(suspects.kind, suspects.features))
            np.maximum.at(findings.chances, suspects.pairs, chances)
            if suspects.kind == "negation":
                is_undone = suspects.features[negation.NEGATED_OPPOSITE] > 0
                findings.negated_opposites[suspects.pairs[is_undone]] = True
            for index in np.argsort(-chances, kind="stable")[: np.sum(chances > 0.5)]:
                a_start, a_end, b_start, b_end = suspects.spans[index].tolist()
                conflict = WordConflict(suspects.kind, (a_start, a_end), (b_start, b_end))
                found = findings.conflicts[suspects.pairs[index]]
                if not any(other.overlaps(conflict.x, conflict.y) for other in found):
                    found.append(conflict)
                    found.sort(key=lambda conflict: conflict.x)
        return findings

    def overlap_any(self, links: Ints, spans: Ints) -> Bools:
        """Tell whether each pair of spans shares a word with a conflict of its whole sentences."""
        by_link = self.in_sentences.conflicts
        overlaps = np.zeros(len(links), bool)
        for index in np.flatnonzero(self.in_sentences.chances[links] > 0.5):
            a_start, a_end, b_start, b_end = spans[index].tolist()
            x, y = (a_start, a_end), (b_start, b_end)
            overlaps[index] = any(conflict.overlaps(x, y) for conflict in by_link[links[index]])
        return overlaps

    def suspects(self, links: Ints, spans: Ints) -> Iterator[Described]:
        """Yield the suspects of each kind that has any in these pairs of spans."""
        if not len(links):
            return
        comparison = Comparison(*self._words, links, spans)
        close = comparison.close_pairs()
        if not len(close):
            return
        if len(close) < len(links):
            comparison = Comparison(*self._words, links[close], spans[close])
        by_kind = [find(comparison) for find in SUSPECTS.values()]
        rows = np.concatenate([suspects.rows for suspects in by_kind])
        if not len(rows):
            return
        found_spans = np.concatenate([suspects.spans for suspects in by_kind])
        places = place_features(comparison, rows, found_spans)
        pairs, is_turned = close[comparison.side[rows[:, 0]] // 2], comparison.side[rows[:, 0]] % 2
        found_spans = np.where(is_turned[:, None], np.roll(found_spans, 2, axis=1), found_spans)
        found_spans -= self.pairs.table.bounds[links[pairs]][:, [0, 0, 2, 2]]
        starts = starts_of([len(suspects.rows) for suspects in by_kind]).tolist()
        for kind, suspects, start, end in zip(SUSPECTS, by_kind, starts, starts[1:], strict=False):
            if start < end:
                features = suspects.features | {name: places[name][start:end] for name in places}
                yield Described(kind, pairs[start:end], found_spans[start:end], features)

    @cached_property
    def _words(self) -> tuple[ParsedWords, LinkedWords]:
        return ParsedWords(self.pairs.table), LinkedWords.of(self.pairs)


def odds_of(kind: ConflictKind, features: Features) -> Floats:
    """Weigh each suspect's features into log odds, by its kind's network of one hidden layer."""
    network = load_perceptron(f"conflicts, {kind}")
    return network(np.array([features[name] for name in network.names], np.float32))
