"""Subtrees that mirror each other's word links (Regneri & Wang, section 5.3)."""

from collections.abc import Iterator
from typing import NamedTuple

from paraext.fragments.spans import Match, is_whole_sentence, mean_association, trimmed, words_in
from paraext.model.sentences import Sentence, WordSpan
from paraext.trees import VERBAL, Parse
from paraext.words.links import WordLinks

COMPLEMENTS = ("obj", "iobj", "pred", "xcomp", "ccomp", "prep")


class Subtree(NamedTuple):
    """A word with all that depends on it."""

    role: tuple[str, str]  # The relation and, as in Stanford's collapsed trees, its preposition.
    span: WordSpan
    words: int  # A bit mask.
    partners: int  # A bit mask of the words that they link to.


def vp(a: Sentence, b: Sentence, links: WordLinks) -> list[Match]:
    """Match verb phrases and prepositional phrases (Regneri & Wang, section 5.3).

    Two subtrees match if their roots have the same role, neither links to a word outside the
    other, and they share a link or a lemma of content words. Trivial pairs are left out.
    """
    # The paper's dependency trees have no nodes for punctuation.
    pairs = [
        (i, j)
        for i, j in links.pairs.tolist()
        if "punct" not in (a.parse.relations[i], b.parse.relations[j])
    ]
    # A bit mask of words in `a`. Links of stop words alone are an empty alignment.
    linked_content = sum({1 << i for i, j in pairs if a.content[i] and b.content[j]})
    b_subtrees = list(_subtrees(b, [(j, i) for i, j in pairs]))
    return [
        Match(
            x.span,
            y.span,
            mean_association(links, x.span, y.span),
            "PP" if x.role[0] == "prep" else "VP",
        )
        for x in _subtrees(a, pairs)
        for y in b_subtrees
        if x.role == y.role
        and not (x.partners & ~y.words or y.partners & ~x.words)
        and (x.words & linked_content or _content_lemmas(a, x.span) & _content_lemmas(b, y.span))
        and not _is_prefix_or_suffix(words_in(a, x.span), words_in(b, y.span))
        and a.words[slice(*x.span)] != b.words[slice(*y.span)]
        and not (is_whole_sentence(a, x.span) and is_whole_sentence(b, y.span))
    ]


def _subtrees(sentence: Sentence, pairs: list[tuple[int, int]]) -> Iterator[Subtree]:
    """Yield the subtrees that hold a verb with a complement, and whole prepositional phrases."""
    parse = sentence.parse
    partners = [0] * len(parse.heads)
    for i, j in pairs:
        partners[i] |= 1 << j
    verbs = 0  # A bit mask of the verbs that have a complement.
    for word in reversed(parse.top_down):
        if _has_complement(parse, word):
            verbs |= 1 << word
        words, relation = parse.subtrees[word], parse.relations[word]
        eligible = words & verbs or (relation == "prep" and parse.dependents(word, "pobj", "prep"))
        if eligible and (span := parse.span(words)):
            preposition = sentence.forms[word] if relation == "prep" else ""
            yield Subtree((relation, preposition), trimmed(sentence, *span), words, partners[word])
        if parse.heads[word] >= 0:
            partners[parse.heads[word]] |= partners[word]


def _has_complement(parse: Parse, word: int) -> bool:
    return parse.pos[word] in VERBAL and bool(parse.dependents(word, *COMPLEMENTS))


def _content_lemmas(sentence: Sentence, span: WordSpan) -> set[str]:
    """Collect the lemmas of a span's content words. A replaced pronoun gives its name."""
    return {
        (sentence.forms if word in sentence.replaced else sentence.parse.lemmas)[word]
        for word in range(*span)
        if sentence.content[word]
    }


def _is_prefix_or_suffix(x: list[str], y: list[str]) -> bool:
    short, long = sorted((x, y), key=len)
    return short in (long[: len(short)], long[len(long) - len(short) :])
