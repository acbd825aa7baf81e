"""Subtrees that mirror each other's word links (Regneri & Wang, section 5.3)."""

from collections.abc import Iterator
from typing import NamedTuple

from paraext.fragments.spans import Match, support, trimmed, whole, words_in
from paraext.model.sentences import Sentence, WordSpan
from paraext.trees import Parse
from paraext.words.links import WordLinks

COMPLEMENTS = ("obj", "iobj", "pred", "xcomp", "ccomp", "prep")


class Subtree(NamedTuple):
    role: tuple[str, str]  # The relation and, as in Stanford's collapsed trees, its preposition.
    span: WordSpan
    words: int  # A bit mask.
    partners: int  # A bit mask of the words that they link to.


def vp(a: Sentence, b: Sentence, links: WordLinks) -> list[Match]:
    # The paper's dependency trees have no nodes for punctuation.
    pairs = [
        (i, j)
        for i, j in links.pairs.tolist()
        if "punct" not in (a.parse.relations[i], b.parse.relations[j])
    ]
    # Links of stop words alone are an empty alignment.
    anchors = sum({1 << i for i, j in pairs if a.content[i] and b.content[j]})
    others = list(_subtrees(b, [(j, i) for i, j in pairs]))
    return [
        Match(x.span, y.span, support(links, x.span, y.span), "PP" if x.role[0] == "prep" else "VP")
        for x in _subtrees(a, pairs)
        for y in others
        if x.role == y.role
        and not (x.partners & ~y.words or y.partners & ~x.words)
        and (x.words & anchors or _lemmas(a, x.span) & _lemmas(b, y.span))
        and not _trivial(words_in(a, x.span), words_in(b, y.span))
        and a.words[slice(*x.span)] != b.words[slice(*y.span)]
        and not (whole(a, x.span) and whole(b, y.span))
    ]


def _subtrees(sentence: Sentence, pairs: list[tuple[int, int]]) -> Iterator[Subtree]:
    """Those that hold a verb with a complement, and complete prepositional phrases."""
    parse = sentence.parse
    partners, verbs = [0] * len(parse.heads), 0
    for own, other in pairs:
        partners[own] |= 1 << other
    for word in reversed(parse.top_down):
        verbs |= _has_complement(parse, word) << word
        words, relation = parse.subtrees[word], parse.relations[word]
        eligible = words & verbs or (relation == "prep" and parse.dependents(word, "pobj", "prep"))
        if eligible and (span := parse.span(words)):
            role = relation, sentence.forms[word] if relation == "prep" else ""
            yield Subtree(role, trimmed(sentence, *span), words, partners[word])
        if parse.heads[word] >= 0:
            partners[parse.heads[word]] |= partners[word]


def _has_complement(parse: Parse, word: int) -> bool:
    return parse.pos[word] in ("VERB", "AUX") and bool(parse.dependents(word, *COMPLEMENTS))


def _lemmas(sentence: Sentence, span: WordSpan) -> set[str]:
    return {
        (sentence.forms if word in sentence.replaced else sentence.parse.lemmas)[word]
        for word in range(*span)
        if sentence.content[word]
    }


def _trivial(x: list[str], y: list[str]) -> bool:
    short, long = sorted((x, y), key=len)
    return short in (long[: len(short)], long[len(long) - len(short) :])
