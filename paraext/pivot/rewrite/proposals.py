"""The edits that a table has for a sentence, before any is scored in its place."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from paraext.model.sentences import Sentence, WordSpan
from paraext.pivot.lookup.candidates import (
    Candidate,
    as_candidates,
    merge_candidates,
    through_inflections,
)
from paraext.pivot.lookup.entries import Entries, passes_substring_filter
from paraext.pivot.lookup.hybrid_ranking import ScoredCandidate, rank_candidates
from paraext.pivot.lookup.meaning_check import MeaningCheck
from paraext.pivot.options import LONGEST_PHRASE, QueryOptions
from paraext.pivot.phrases import usable_spans
from paraext.pivot.rewrite.filters import inner_boundaries, is_name, is_rewording, names_in
from paraext.pivot.store import Store
from paraext.pivot.syntax.constituency import Node, tags_of
from paraext.pivot.syntax.inflection import is_variant, mend_article
from paraext.pivot.syntax.labels import table_labels
from paraext.pivot.syntax.patterns import SLOT, Pattern, patterns_of
from paraext.text.lexicon import POSSESSIVE_ENDINGS
from paraext.text.tokens import forms_of, is_word, text_of

RANKED_PER_SPAN = 12  # A span's candidates that are ranked out of context.
PROPOSED_PER_SPAN = 4  # Those of them that are tried in the sentence.
PER_ASKED_PHRASE = 30  # Both, for a phrase that the user names.
MAX_MOVED_WORDS = 4  # In a slot that changes its place.


class Proposal(NamedTuple):
    """A paraphrase for a span. `alone` is how it ranks without the sentence."""

    span: WordSpan
    alone: ScoredCandidate


class Proposer:
    """A function from a sentence to its proposals, which remembers the phrases it has ranked."""

    def __init__(self, store: Store, options: QueryOptions, check: MeaningCheck) -> None:
        self._store = store
        self._options = options
        self._check = check
        self._cached_rank = lru_cache(maxsize=1 << 14)(self._rank)
        with_runs = any("run" in corpus for corpus in store.about["corpora"])
        self._longest = LONGEST_PHRASE if with_runs else store.about["settings"]["max_length"]

    def __call__(
        self, sentence: Sentence, tree: Node | None, asked: WordSpan | None, top: int
    ) -> Iterator[Proposal]:
        """Propose edits of the phrase that is `asked` about and its parts, or of any span."""
        tags = tags_of(tree) if tree else None
        spans = [span for span in self.spans(sentence, asked) if span != asked]
        if asked:
            spans.insert(0, asked)
        names: tuple[str, ...]
        for span in spans:
            if span == asked:
                names = ()
                to_rank = to_propose = max(top, PER_ASKED_PHRASE)
            else:
                names = names_in(sentence, tags, span)
                to_rank, to_propose = RANKED_PER_SPAN, PROPOSED_PER_SPAN
            forms = tuple(sentence.forms[slice(*span)])
            labels = tuple(table_labels(self._store.about, tree, *span)) if tree else None
            span_tags = tuple(tags[slice(*span)]) if tags else None
            for scored in self._cached_rank(forms, labels, span_tags, names, to_rank)[:to_propose]:
                yield Proposal(span, scored)
        if tree and tags:
            yield from self._by_rules(sentence, tree, tags, asked or (0, len(sentence.words)))

    def spans(self, sentence: Sentence, within: WordSpan | None = None) -> list[WordSpan]:
        """List the spans that have a content word and no punctuation, and split no larger word."""
        first, last = within or (0, len(sentence.words))
        usable = usable_spans(sentence.forms, self._longest)
        boundaries = inner_boundaries(sentence)
        return [
            (start, end)
            for start in range(first, last)
            for end in range(start + 1, min(start + self._longest, last) + 1)
            if usable[end - start - 1, start]
            and any(sentence.content[start:end])
            and boundaries.isdisjoint((start, end))
        ]

    def _rank(
        self,
        forms: tuple[str, ...],
        labels: tuple[str, ...] | None,
        tags: tuple[str, ...] | None,
        names: tuple[str, ...],
        limit: int,
    ) -> list[ScoredCandidate]:
        """Rank a phrase's best supported candidates, of those that keep its `names`."""
        phrase = text_of(forms)
        entries = Entries(self._store, phrase, labels)
        average = self._options.constraint == "average"
        direct = entries.likeliest(None, mean=True) if average else entries.best_supported(None)
        inflected = through_inflections(self._store, forms, tags) if tags else ()

        def is_allowed(candidate: Candidate) -> bool:
            new_forms = forms_of(candidate.text)
            return (
                passes_substring_filter(self._options.substrings, phrase, candidate.text)
                and set(names) <= set(new_forms)
                and is_rewording(list(forms), new_forms)
                and not is_variant(forms, new_forms)
            )

        candidates = merge_candidates([*as_candidates(direct, entries.frequency), *inflected])
        allowed = list(islice(filter(is_allowed, candidates), limit))
        return rank_candidates(self._check, phrase, allowed)

    def _by_rules(
        self, sentence: Sentence, tree: Node, tags: list[str], within: WordSpan
    ) -> Iterator[Proposal]:
        if "rules" not in self._store.about["counts"]:
            return
        boundaries = inner_boundaries(sentence)
        for pattern, text in patterns_of(tree, sentence.forms):
            start, end, label = pattern.whole
            inside = within[0] <= start and end <= within[1]
            if not (inside and _can_rearrange(pattern, sentence, tags, boundaries)):
                continue
            candidates = []
            for _, target, rule_label, score, support in self._store.rules([text]):
                if rule_label == label and (filled := _fill_slots(target, pattern, sentence, tags)):
                    candidates.append(Candidate(filled, label, support, score, score, "rule"))
            phrase = sentence.text[slice(*sentence.offsets(start, end))]
            for scored in rank_candidates(self._check, phrase, candidates[:PROPOSED_PER_SPAN]):
                yield Proposal((start, end), scored)


def _can_rearrange(
    pattern: Pattern, sentence: Sentence, tags: list[str], boundaries: set[int]
) -> bool:
    """Refuse a pattern that takes apart an address, or one name such as "the Bank of England"."""
    whole = pattern.whole.span
    slots = [slot.span for slot in pattern.slots]
    names_per_slot = [len(names_in(sentence, tags, slot)) for slot in slots]
    return (
        len(names_in(sentence, tags, whole)) == max(names_per_slot)
        and boundaries.isdisjoint(chain(whole, *slots))
        and all(is_word(form) or form in "-'," for form in sentence.forms[slice(*whole)])
    )


def _fill_slots(target: str, pattern: Pattern, sentence: Sentence, tags: list[str]) -> str | None:
    """Put the words of the pattern's slots into a rule's `target`, unless a long one would move."""
    fillers = []
    for slot in pattern.slots:
        text = sentence.text[slice(*sentence.offsets(*slot.span))]
        keeps_case = is_name(sentence, tags, slot.start) or not text[:2].istitle()
        fillers.append(text if keeps_case else text[0].lower() + text[1:])
    moves = [number for _, number in SLOT.findall(target)] == ["2", "1"]
    if moves and max(slot.end - slot.start for slot in pattern.slots) > MAX_MOVED_WORDS:
        return None
    words: list[str] = []
    after_plural = False
    for token in target.split():
        if token in POSSESSIVE_ENDINGS and words:
            words[-1] += "'" if after_plural and words[-1].endswith("s") else "'s"
            continue
        if match := SLOT.fullmatch(token):
            k = int(match[2]) - 1
            text = fillers[k]
            after_plural = tags[pattern.slots[k].end - 1].endswith("S")
        else:
            text = token
            after_plural = False
        words[-1:] = mend_article(" ".join([*words[-1:], ""]), text).split(" ")[:-1]
        words.append(text)
    return " ".join(words)
