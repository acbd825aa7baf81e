"""The pairs of phrases that word links join, and the choice among them, one by one."""

from collections import Counter
from itertools import filterfalse, product

from paraext.fragments.candidates import RENUMBERED, REWORDED, TRIVIAL, UNLIKE
from paraext.fragments.spans import is_subsumed, is_whole_sentence, words_in
from paraext.fragments.syntax_table import EMPTY_WORDS
from paraext.text.numbers import is_numeral
from paraext.text.tokens import is_word, stem
from paraext.text.wording import normalise_spelling
from tests.reference.constituents import CLAUSES, phrases
from tests.reference.spans import cell, leakage_and_joined, measure


def candidates(pair):
    """Yield each candidate's two phrases, triviality and features."""
    for x, y in product(phrases(pair.a.parse), phrases(pair.b.parse)):
        compatible = x.kind == y.kind or (x.kind, y.kind) in UNLIKE or (y.kind, x.kind) in UNLIKE
        if compatible:
            leakage, joined = leakage_and_joined(pair.chances.tolist(), x, y)
            if joined > 0.5 and leakage < 2.5:
                yield x, y, triviality(pair.a, x[:2], pair.b, y[:2]), features(pair, x, y)


def features(pair, x, y):
    """Compute the features of two phrases, by name."""
    values, (linked, alike, same) = measure(pair, x[:2], y[:2]), cell(pair, x.head, y.head)
    sides, kind = [(pair.a.parse, x), (pair.b.parse, y)], x.kind if x.kind == y.kind else None
    governors = [p.head if parse.heads[p.head] < 0 else parse.heads[p.head] for parse, p in sides]
    values |= {
        "heads linked": linked,
        "heads alike": alike,
        "if parallel: heads alike": alike * values["parallel"],
        "other preposition": kind == "PP" and not same,
        "governors linked": cell(pair, *governors)[0],
        "same role": pair.a.parse.relations[x.head] == pair.b.parse.relations[y.head],
        "cut short, a": pair.a.parse.subtrees[x.head] >> x.end > 0,
        "cut short, b": pair.b.parse.subtrees[y.head] >> y.end > 0,
        "noun phrase": kind == "NP",
        "prepositional phrase": kind in ("PP", "OF"),
        "clause": kind in CLAUSES,
        "unlike kinds": kind is None,
    }
    return {name: float(value) for name, value in values.items()}


def triviality(a, x, b, y):
    """Class two spans as trivial, as differing only in numerals, or as reworded."""
    if has_unpaired_punctuation(a, x) or has_unpaired_punctuation(b, y) or is_trivial(a, x, b, y):
        return TRIVIAL
    left, right = a.forms[slice(*x)], b.forms[slice(*y)]
    others = [list(filterfalse(is_numeral, forms)) for forms in (left, right)]
    return RENUMBERED if others[0] == others[1] != left else REWORDED


def has_unpaired_punctuation(sentence, span):
    """Tell whether a span cuts through brackets or quotation marks."""
    forms = sentence.forms[slice(*span)]
    return forms.count("(") != forms.count(")") or forms.count('"') % 2 == 1


def is_trivial(a, x, b, y):
    """Tell whether two spans differ too little to be a paraphrase."""
    left, right = words_in(a, x), words_in(b, y)
    if (
        min(len(left), len(right)) < 2
        or is_subsumed(left, right)
        or (is_whole_sentence(a, x) and is_whole_sentence(b, y))
    ):
        return True
    if a.parse.relations[x[0]] == b.parse.relations[y[0]] == "prep" and left[1:] == right[1:]:
        return True
    if "and" in left and sorted(left) == sorted(right):
        return True
    words = [(s, word) for s, span in ((a, x), (b, y)) for word in range(*span)]
    names = set()
    if any(s.parse.tags[word].startswith("PRP") for s, word in words):
        names = {s.stems[w] for s, w in words if w in s.replaced or s.parse.pos[w] == "PROPN"}
    short, long = sorted((meaningful_stems(a, x, names), meaningful_stems(b, y, names)), key=len)
    remaining = iter(long)
    return all(word in remaining for word in short) or "".join(short) == "".join(long)


def meaningful_stems(sentence, span, names):
    """List a span's stems, without pronouns, auxiliaries, empty words and these names."""
    parse = sentence.parse
    return [
        stem(
            normalise_spelling(
                (sentence.forms if word in sentence.replaced else parse.lemmas)[word]
            )
        )
        for word in range(*span)
        if is_word(sentence.forms[word])
        and sentence.forms[word] not in EMPTY_WORDS
        and sentence.stems[word] not in names
        and parse.tags[word] not in ("PRP", "PRP$", "TO")
        and (parse.relations[word] != "aux" or parse.tags[word] == "MD")
    ]


def choose(pairs, questions, order, depth):
    """Take candidates in order, unless one of their words is in `depth` already."""
    uses, chosen = Counter(), []
    for index in order:
        question, (first, second) = (
            questions.question(index),
            pairs[questions.links[index]].rival_keys,
        )
        words = [(first, k) for k in range(*question.x)] + [(second, k) for k in range(*question.y)]
        if all(uses[word] < depth for word in words):
            chosen.append(index)
            uses.update(words)
    return chosen
