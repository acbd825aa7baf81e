"""The quality of paraphrase tables: coverage, substrings, human ratings, and first paraphrases."""

from collections import Counter
from itertools import islice

from scipy.stats import spearmanr

from bench import pivot_tables
from bench.data import records, table
from bench.rewrites import web_sentences
from paraext import pivot
from paraext.fragments.spans import subsumed
from paraext.pivot.store import Store
from paraext.text.tokens import forms_of, is_content

MODES = "none", "simple", "complex"


def labels(data):
    """Rank one is by the plain probability under any label, on every 20th phrase."""
    rows = []
    for mode in MODES:
        store, firsts = Store(pivot_tables.table(data, mode)), []
        for index, (phrase, entries) in enumerate(store.everything()):
            if index % 20 == 0:
                ((best, _),) = store.phrases(entries["paraphrase"][:1].tolist()).values()
                firsts.append(subsumed(forms_of(phrase), forms_of(best)))
        counts = store.about["counts"]
        rows.append([mode, counts["phrases"], counts["paraphrases"], sum(firsts) / len(firsts)])
    table("Label modes", ["labels", "phrases", "entries", "sub- or superstring first"], rows)


def ratings(data):
    gold = {
        (r["phrase"], r["paraphrase"]): r["score"]
        for r in records(data / "pivot/ratings-wiki.jsonl")
    }

    def row(ranking, top):
        opened = pivot.Table(pivot_tables.table(data, "complex"), ranking=ranking)
        found = (own for key in sorted({p for p, _ in gold}) for own in opened.lookup(key, top=top))
        both = [
            (gold[key], own.score) for own in found if (key := (own.phrase, own.paraphrase)) in gold
        ]
        return [ranking, top, len(both), float(spearmanr(both).statistic)]

    rows = (row(ranking, top) for ranking in ("hybrid", "probability") for top in (100, 200, 500))
    table("ratings-wiki", ["ranking", "top", "rated pairs", "Spearman"], rows)


def forms(data):
    """Of the commonest content words of web text that have an entry."""
    opened, sentences = (
        pivot.Table(pivot_tables.table(data, "complex")),
        web_sentences(data, fitted=False),
    )
    words = Counter(
        own
        for s in sentences.values()
        for own in s.words
        if own.islower() and own.isalpha() and is_content(own)
    )
    firsts = (own for word, _ in words.most_common() for own in opened.lookup(word, top=1))
    for own in islice(firsts, 100):
        print(own.phrase, own.paraphrase, sep=": ", end="; ")
