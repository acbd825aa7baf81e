"""The edits that a table has for a sentence, before any is judged in its place."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from paraext.model.sentences import Sentence, WordSpan
from paraext.pivot.lookup import hybrid_ranking as ranking
from paraext.pivot.lookup.candidates import Found, by_lemma, found_of, merged
from paraext.pivot.lookup.entries import Entries, is_wanted
from paraext.pivot.lookup.hybrid_ranking import Ranked
from paraext.pivot.lookup.meaning_check import Checker
from paraext.pivot.options import LONGEST_PHRASE, QueryOptions
from paraext.pivot.phrases import usable_spans
from paraext.pivot.rewrite import filters as sparing
from paraext.pivot.rewrite import substitution as rewriting
from paraext.pivot.store import Store
from paraext.pivot.syntax.constituency import Node, tags_of
from paraext.pivot.syntax.inflection import is_variant
from paraext.pivot.syntax.labels import labels_in
from paraext.pivot.syntax.patterns import SLOT, Pattern, patterns_of
from paraext.text.tokens import forms_of, is_word, text_of

POOL, KEPT = 12, 4  # A span's candidates that are checked alone, and those that are tried in place.
ASKED = 30  # Both, for a phrase that the user names.
MOST_MOVED = 4  # Words in a slot that changes its place.


class Proposal(NamedTuple):
    """`alone` is how the paraphrase ranks without the sentence."""

    span: WordSpan
    alone: Ranked


class Proposer:
    def __init__(self, store: Store, options: QueryOptions, check: Checker) -> None:
        self._store, self._options, self._check = store, options, check
        self._ranked = lru_cache(maxsize=1 << 14)(self._rank)
        with_runs = any("run" in corpus for corpus in store.about["corpora"])
        self._longest = LONGEST_PHRASE if with_runs else store.about["settings"]["max_length"]

    def __call__(
        self, sentence: Sentence, tree: Node | None, asked: WordSpan | None, top: int
    ) -> Iterator[Proposal]:
        """For the phrase that is `asked` about and its parts, or for all of the sentence."""
        tags, (first, last) = tags_of(tree) if tree else None, asked or (0, len(sentence.words))
        parts = (own for own in self.spans(sentence, asked) if own != asked)
        for span in *filter(None, [asked]), *parts:
            within = slice(*span)
            labels = tuple(labels_in(self._store.about, tree, *span)) if tree else None
            names = () if span == asked else sparing.names(sentence, tags, span)
            pool, kept = [max(top, ASKED)] * 2 if span == asked else (POOL, KEPT)
            own = tuple(sentence.forms[within]), labels, tuple(tags[within]) if tags else None
            yield from (Proposal(span, one) for one in self._ranked(*own, names, pool)[:kept])
        if tree and tags:
            yield from self._by_rules(sentence, tree, tags, (first, last))

    def spans(self, sentence: Sentence, within: WordSpan | None = None) -> list[WordSpan]:
        """Those with a content word and no punctuation, which are no part of a larger word."""
        first, last = within or (0, len(sentence.words))
        usable, seams = usable_spans(sentence.forms, self._longest), sparing.seams(sentence)
        return [
            (start, end)
            for start in range(first, last)
            for end in range(start + 1, min(start + self._longest, last) + 1)
            if usable[end - start - 1, start]
            and any(sentence.content[start:end])
            and seams.isdisjoint((start, end))
        ]

    def _rank(
        self,
        forms: tuple[str, ...],
        labels: tuple[str, ...] | None,
        tags: tuple[str, ...] | None,
        names: tuple[str, ...],
        pool: int,
    ) -> list[Ranked]:
        phrase = text_of(forms)
        entries = Entries(self._store, phrase, labels)
        average = self._options.constraint == "average"
        direct = entries.likeliest(None, mean=True) if average else entries.best_supported(None)
        inflected = by_lemma(self._store, forms, tags) if tags else ()

        def fits(own: Found) -> bool:
            other = forms_of(own.text)
            return (
                is_wanted(self._options.substrings, phrase, own.text)
                and set(names) <= set(other)
                and rewriting.rewords(list(forms), other)
                and not (is_variant(forms, other) or sparing.are_rivals(forms, other))
            )

        found = merged([*found_of(direct, entries.count), *inflected])
        return ranking.ranked(self._check, phrase, list(islice(filter(fits, found), pool)))

    def _by_rules(
        self, sentence: Sentence, tree: Node, tags: list[str], within: WordSpan
    ) -> Iterator[Proposal]:
        if "rules" not in self._store.about["counts"]:
            return
        seams = sparing.seams(sentence)
        for pattern, text in patterns_of(tree, sentence.forms):
            start, end, label = pattern.whole
            inside = within[0] <= start and end <= within[1]
            if inside and _can_move(pattern, sentence, tags, seams):
                found = [
                    Found(filled, label, support, score, score, "rule")
                    for _, other, own, score, support in self._store.rules([text])
                    if own == label and (filled := _filled(other, pattern, sentence, tags))
                ]
                phrase = sentence.text[slice(*sentence.offsets(start, end))]
                for one in ranking.ranked(self._check, phrase, found[:KEPT]):
                    yield Proposal((start, end), one)


def _can_move(pattern: Pattern, sentence: Sentence, tags: list[str], seams: set[int]) -> bool:
    """Not the parts of one name, such as "the Bank of England", nor those of an address."""
    whole, slots = pattern.whole[:2], [own[:2] for own in pattern.slots]
    inner = [len(sparing.names(sentence, tags, own)) for own in slots]
    return (
        len(sparing.names(sentence, tags, whole)) == max(inner)
        and seams.isdisjoint(chain(whole, *slots))
        and all(is_word(own) or own in "-'," for own in sentence.forms[slice(*whole)])
    )


def _filled(rule: str, pattern: Pattern, sentence: Sentence, tags: list[str]) -> str | None:
    fillers = []
    for start, end, _ in pattern.slots:
        text = sentence.text[slice(*sentence.offsets(start, end))]
        keeps_case = sparing.is_name(sentence, tags, start) or not text[:2].istitle()
        fillers.append(text if keeps_case else text[0].lower() + text[1:])
    moves = [number for _, number in SLOT.findall(rule)] == ["2", "1"]
    if moves and max(end - start for start, end, _ in pattern.slots) > MOST_MOVED:
        return None
    words, plural = list[str](), False
    for token in rule.split():
        if token in ("'s", "'") and words:
            words[-1] += "'" if plural and words[-1].endswith("s") else "'s"
            continue
        slot = SLOT.fullmatch(token)
        plural = slot is not None and tags[pattern.slots[int(slot[2]) - 1].end - 1].endswith("S")
        new = fillers[int(slot[2]) - 1] if slot else token
        words[-1:] = rewriting.with_article(" ".join([*words[-1:], ""]), new).split(" ")[:-1]
        words.append(new)
    return " ".join(words)
