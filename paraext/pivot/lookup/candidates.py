"""What the hybrid ranking chooses among: a phrase's entries, and those of its relatives."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from paraext.parsing.penn import TAGS
from paraext.pivot.lookup.entries import Candidate, Entries, breadth_of
from paraext.pivot.phrases import phrase_hash
from paraext.pivot.rewrite.filters import are_rivals
from paraext.pivot.rewrite.substitution import with_article
from paraext.pivot.store import Store
from paraext.pivot.syntax.inflection import relatives
from paraext.text.numbers import is_numeral
from paraext.text.tokens import forms_of, is_content, is_word, text_of

# From the phrase's own entries, from those of its paraphrases, from those of another of its
# forms, from those of one of its words, or by a rule with slots.
Route = Literal["direct", "indirect", "lemma", "word", "rule"]
OF_A_FORM, OF_A_WORD = 50, 100


class Found(NamedTuple):
    """`forward` and `backward` are the shares of each side's sightings that `support` is.

    A `doubtful` one is of another kind than the phrase, its rival, or in a form that no corpus has.
    """

    text: str
    label: str
    support: float
    forward: float
    backward: float
    route: Route
    doubtful: bool = False


def found_of(candidates: Iterable[Candidate], count: int) -> Iterator[Found]:
    for text, label, probability, support, seen in candidates:
        route: Route = "direct" if probability else "indirect"
        yield Found(text, label, support, support / count, support / seen, route)


def for_lookup(store: Store, phrase: str, labels: Sequence[str] | None) -> list[Found]:
    """The best supported first, and last those that change one word."""
    forms, found = forms_of(phrase), _widened(store, phrase, labels)
    if labels is None and len(forms) > 1 and all(map(is_word, forms)):
        known = {own.text for own in found}
        found += (own for own in merged(_by_word(store, forms)) if own.text not in known)
    breadths = [
        2 if own.route == "word" else breadth_of(own.label, len(forms) - 1) for own in found
    ]
    hashes = {word: phrase_hash([word]) for own in found for word in forms_of(own.text)}
    seen, narrow = store.ngrams(list(hashes.values())), min(breadths, default=2) < 2

    def is_doubtful(own: Found, breadth: int) -> bool:
        other = forms_of(own.text)
        unfit = are_rivals(forms, other) or any(hashes[word] not in seen for word in other)
        return unfit or (narrow and breadth == 2 and own.route != "word")

    return [
        own._replace(doubtful=is_doubtful(own, k)) for own, k in zip(found, breadths, strict=True)
    ]


def _widened(store: Store, phrase: str, labels: Sequence[str] | None) -> list[Found]:
    entries, inflected = (
        Entries(store, phrase, labels),
        by_lemma(store, forms_of(phrase), None, wide=True),
    )
    labelled = (own for own in inflected if labels is None or own.label in labels)
    return merged([*found_of(entries.widened(), entries.count), *labelled])


def by_lemma(
    store: Store, forms: Sequence[str], tags: Sequence[str] | None, *, wide: bool = False
) -> Iterator[Found]:
    """The paraphrases of the phrase's other forms, inflected as the phrase is."""
    tagged = len(forms) == 1 and store.about["settings"]["labels"] != "none"
    for other, shift in relatives(forms, tags) if forms else ():
        entries = Entries(store, text_of(other), [shift.new] if tagged else None)
        found = entries.widened()[:OF_A_FORM] if wide else entries.best_supported(OF_A_FORM)
        for own in found_of(found, entries.count):
            if fitted := shift.back.of(forms_of(own.text)):
                label = shift.old if tagged else own.label
                yield own._replace(text=text_of(fitted), label=label, route="lemma")


def _by_word(store: Store, forms: list[str]) -> Iterator[Found]:
    for at, form in enumerate(forms):
        if is_content(form) and not is_numeral(form):
            for own in _widened(store, form, _tags(store))[:OF_A_WORD]:
                before = forms_of(with_article(" ".join([*forms[:at], ""]), own.text))
                text = text_of([*before, own.text, *forms[at + 1 :]])
                yield own._replace(text=text, label="X", route="word")


def _tags(store: Store) -> list[str] | None:
    return None if store.about["settings"]["labels"] == "none" else sorted(TAGS)


def merged(found: Iterable[Found]) -> list[Found]:
    """One for each text, with the first one's label and route. The best supported come first."""
    best: dict[str, Found] = {}
    for own in found:
        if known := best.get(own.text):
            shares = max(own.forward, known.forward), max(own.backward, known.backward)
            own = Found(*known[:2], own.support + known.support, *shares, known.route)
        best[own.text] = own
    return sorted(best.values(), key=lambda own: -own.support)
