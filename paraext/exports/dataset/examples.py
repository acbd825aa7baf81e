"""The examples of a data set: a run's pairs that pass the filters, and hard negatives."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import pairwise, product
from statistics import fmean
from typing import NamedTuple

from paraext.exports.dataset.cleaning import Cleaner
from paraext.exports.selection import Selection
from paraext.files.reading import Record
from paraext.model.pharaoh import read_pharaoh
from paraext.model.sentences import Origin, Sentence
from paraext.runs.reader import GroupRecords
from paraext.text.tokens import is_word

POSITIVE, CONFLICT, NEIGHBOUR = "positive", "conflict", "neighbour"
CLOSE_WORDING, SURE_CONFLICT = 0.3, 0.05  # The highest wording, and the highest meaning.
# So many unlinked words in a row are a clause; fewer, if the sentence has another link there.
SPARE_WORDS, SPARE_WORDS_WITH_RIVAL = 5, 3


class Example(NamedTuple):
    """A line of a data set, with the clean `sentences` that its two texts are from.

    `position` is how far into its documents it stands, from 0 to 1.
    """

    record: Record
    sentences: list[str]
    position: float


class GroupExamples:
    """Makes the examples of one group, from its records of one kind."""

    def __init__(self, group: str, records: GroupRecords, kind: str) -> None:
        self._group = group
        sentences = {(x["doc"], x["sentence"]): x for x in records["sentences"]}
        self._printed = printed = {origin: x["text"] for origin, x in sentences.items()}
        self._tokens = {origin: x["tokens"] for origin, x in sentences.items() if "tokens" in x}
        self._lengths = {doc: index + 1 for doc, index in printed}
        self._cleaner = Cleaner(printed.values())
        self._clean = cache(self._cleaner)
        links = list(records["links"])
        self._link_counts = Counter(key for link in links for key in _rival_keys(link))
        self._pairs = links if kind == "links" else list(records[kind])
        self._linked = {found for pair in links + self._pairs for found in _sentence_pairs(pair)}

    def chosen(self, selection: Selection, *, negatives: bool) -> Iterator[Example]:
        """Yield the pairs that pass.

        One with a conflict is a negative, or is left out. One that the judge found to differ in
        meaning is left out, unless a filter says which of those to take.
        """
        is_chosen = selection.needs_judgement
        for pair, following in pairwise([*self._pairs, None]):
            assert pair
            if pair.get("conflicts") and not pair.get("reviewed"):
                is_asked_for = selection.conflicts and selection.keeps(pair, _sides(pair))
                if is_asked_for or (negatives and _has_a_clear_conflict(pair)):
                    yield from self._example(pair["a"], pair["b"], 0.0, "other", CONFLICT)
            elif pair.get("relation") == "other" and not (is_chosen or pair.get("reviewed")):
                continue
            elif selection.keeps(pair, _sides(pair)) and not self._has_a_spare_clause(pair):
                relation = pair.get("relation") or "unjudged"
                if pair.get("reviewed") and relation == "other":  # The reviewer overruled that.
                    relation = "unjudged"
                yield from self._example(pair["a"], pair["b"], pair["score"], relation, POSITIVE)
                if negatives and following and self._are_unlinked(pair, following):
                    yield from self._example(pair["a"], following["b"], 0.0, "other", NEIGHBOUR)

    def _has_a_spare_clause(self, pair: Record) -> bool:
        """Tell whether a link that was judged equivalent has a run of words with no partner.

        The judge overlooks a clause in a long sentence, most of all one that the other document
        has in its next sentence.
        """
        if pair.get("relation") != "equivalent" or not pair.get("word_links") or pair["reviewed"]:
            return False
        has_rival = any(self._link_counts[key] > 1 for key in _rival_keys(pair))
        shortest = SPARE_WORDS_WITH_RIVAL if has_rival else SPARE_WORDS
        linked = map(set, zip(*read_pharaoh(pair["word_links"]), strict=True))
        for side, indices in zip(_sides(pair), linked, strict=True):
            tokens = self._tokens.get((side["doc"], side["sentence"]))
            words = enumerate(Sentence(side["text"], tokens).words)
            are_spare = bytes(index not in indices for index, word in words if is_word(word))
            if bytes([True] * shortest) in are_spare:
                return True
        return False

    def _are_unlinked(self, pair: Record, following: Record) -> bool:
        """Tell whether the next pair of the same documents tells another event than this one.

        Its second side has a partner of its own, so it is no stray half of this pair's first.
        """
        if any(pair[side]["doc"] != following[side]["doc"] for side in "ab"):
            return False
        crossed = {"a": pair["a"], "b": following["b"]}, {"a": following["a"], "b": pair["b"]}
        return all(self._linked.isdisjoint(_sentence_pairs(other)) for other in crossed)

    def _example(
        self, a: Record, b: Record, score: float, relation: str, kind: str
    ) -> Iterator[Example]:
        """Yield the example of two sides, unless cleaning leaves one without a word."""
        first, second = self._text(a), self._text(b)
        if is_word(first) and is_word(second):
            record = {"sentence1": first, "sentence2": second, "score": float(score)}
            record |= {"relation": relation, "group": self._group, "kind": kind}
            record |= {"doc1": a["doc"], "doc2": b["doc"]}
            origins = _origins(a) + _origins(b)
            position = fmean(index / self._lengths[doc] for doc, index in origins)
            yield Example(record, [self._clean(self._printed[at]) for at in origins], position)

    def _text(self, side: Record) -> str:
        if "sentences" not in side:
            return self._clean(side["text"])
        # A list's number, or a footnote's, is known by its place in a sentence.
        sentences = (self._printed[origin] for origin in _origins(side))
        return self._clean(" ".join(map(self._cleaner.without_artefacts, sentences)))


def _has_a_clear_conflict(pair: Record) -> bool:
    """Tell whether a pair differs in a number, or in a conflict and little else.

    Between texts that are worded freely, most other conflicts are mere rewordings. So are most
    changes of a modal.
    """
    kinds = {conflict["kind"] for conflict in pair["conflicts"]}
    if "number" in kinds and pair["meaning"] < SURE_CONFLICT:
        return True
    return kinds != {"modality"} and pair["wording"] < CLOSE_WORDING


def _sides(pair: Record) -> list[Record]:
    return [pair["a"], pair["b"]]


def _rival_keys(link: Record) -> list[tuple[str, int, str]]:
    """Name each sentence of a link together with the other's document."""
    a, b = _sides(link)
    return [(a["doc"], a["sentence"], b["doc"]), (b["doc"], b["sentence"], a["doc"])]


def _origins(side: Record) -> list[Origin]:
    return [(side["doc"], index) for index in side.get("sentences") or [side["sentence"]]]


def _sentence_pairs(pair: Record) -> Iterator[tuple[Origin, Origin]]:
    return product(_origins(pair["a"]), _origins(pair["b"]))
