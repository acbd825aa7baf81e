"""What the hybrid ranking chooses among: the entries of a phrase, its other forms and its words."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from paraext.model.results import NO_LABEL
from paraext.parsing.penn import TAGS
from paraext.pivot.lookup.entries import COMPLEX_VAGUENESS, Entries, Entry, label_vagueness
from paraext.pivot.phrases import phrase_hash
from paraext.pivot.store import Store
from paraext.pivot.syntax.inflection import mend_article, other_inflections
from paraext.text.numbers import is_numeral
from paraext.text.tokens import forms_of, is_content, is_word, text_of

# From the phrase's own entries, from those of its paraphrases, from those of another of its
# forms, from those of one of its words, or by a rule with slots.
Route = Literal["direct", "indirect", "lemma", "word", "rule"]
MAX_PER_FORM = 50
MAX_PER_WORD = 100


class Candidate(NamedTuple):
    """A paraphrase to be ranked, and how it was reached.

    `forward` is the `support` as a share of the phrase's count, and `backward` of the paraphrase's.
    A `doubtful` one is of another kind than the phrase, or in a form that no corpus has.
    """

    text: str
    label: str
    support: float
    forward: float
    backward: float
    route: Route
    doubtful: bool = False


def find_candidates(store: Store, phrase: str, labels: Sequence[str] | None) -> list[Candidate]:
    """List a lookup's candidates: the best supported first, and last those that change one word."""
    forms = forms_of(phrase)
    candidates = _direct_indirect_and_inflected(store, phrase, labels)
    if labels is None and len(forms) > 1 and all(map(is_word, forms)):
        known = {candidate.text for candidate in candidates}
        by_word = merge_candidates(_through_words(store, forms))
        candidates += (candidate for candidate in by_word if candidate.text not in known)
    return _flag_doubtful(store, forms, candidates)


def _flag_doubtful(store: Store, forms: list[str], candidates: list[Candidate]) -> list[Candidate]:
    def has_complex_label(candidate: Candidate) -> bool:
        return label_vagueness(candidate.label, len(forms) - 1) == COMPLEX_VAGUENESS

    # Where some paraphrases of the whole have a simple label, the others are of another kind.
    any_simple = any(
        candidate.route != "word" and not has_complex_label(candidate) for candidate in candidates
    )
    hashes = {
        word: phrase_hash([word]) for candidate in candidates for word in forms_of(candidate.text)
    }
    attested = store.ngram_counts(list(hashes.values()))

    def is_doubtful(candidate: Candidate) -> bool:
        is_unattested = any(hashes[word] not in attested for word in forms_of(candidate.text))
        is_whole = candidate.route != "word"
        return is_unattested or (any_simple and is_whole and has_complex_label(candidate))

    return [candidate._replace(doubtful=is_doubtful(candidate)) for candidate in candidates]


def as_candidates(entries: Iterable[Entry], frequency: int) -> Iterator[Candidate]:
    """Make candidates of the entries of a phrase that was seen `frequency` times."""
    for entry in entries:
        route: Route = "direct" if entry.probability else "indirect"
        forward, backward = entry.support / frequency, entry.support / entry.frequency
        yield Candidate(entry.text, entry.label, entry.support, forward, backward, route)


def _direct_indirect_and_inflected(
    store: Store, phrase: str, labels: Sequence[str] | None
) -> list[Candidate]:
    entries = Entries(store, phrase, labels)
    inflected = (
        candidate
        for candidate in through_inflections(store, forms_of(phrase), None, indirect=True)
        if labels is None or candidate.label in labels
    )
    return merge_candidates(
        [*as_candidates(entries.with_indirect(), entries.frequency), *inflected]
    )


def through_inflections(
    store: Store, forms: Sequence[str], tags: Sequence[str] | None, *, indirect: bool = False
) -> Iterator[Candidate]:
    """Yield the paraphrases of the phrase's other forms, inflected as the phrase is."""
    if not forms:
        return
    by_tag = len(forms) == 1 and store.has_labels
    for other_forms, change in other_inflections(forms, tags):
        entries = Entries(store, text_of(other_forms), [change.new] if by_tag else None)
        if indirect:
            best = entries.with_indirect()[:MAX_PER_FORM]
        else:
            best = entries.best_supported(MAX_PER_FORM)
        for candidate in as_candidates(best, entries.frequency):
            if inflected := change.reverse.apply(forms_of(candidate.text)):
                label = change.old if by_tag else candidate.label
                yield candidate._replace(text=text_of(inflected), label=label, route="lemma")


def _through_words(store: Store, forms: list[str]) -> Iterator[Candidate]:
    """Yield the phrase with one of its content words paraphrased."""
    tags = sorted(TAGS) if store.has_labels else None
    for at, form in enumerate(forms):
        if is_content(form) and not is_numeral(form):
            for candidate in _direct_indirect_and_inflected(store, form, tags)[:MAX_PER_WORD]:
                before = forms_of(mend_article(" ".join([*forms[:at], ""]), candidate.text))
                text = text_of([*before, candidate.text, *forms[at + 1 :]])
                yield candidate._replace(text=text, label=NO_LABEL, route="word")


def merge_candidates(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Keep one for each text, with the first one's label and route, the best supported first."""
    by_text: dict[str, Candidate] = {}
    for candidate in candidates:
        if first := by_text.get(candidate.text):
            candidate = Candidate(
                first.text,
                first.label,
                candidate.support + first.support,
                max(candidate.forward, first.forward),
                max(candidate.backward, first.backward),
                first.route,
            )
        by_text[candidate.text] = candidate
    return sorted(by_text.values(), key=lambda candidate: -candidate.support)
