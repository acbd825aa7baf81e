"""The quality of paraphrase tables: coverage, substrings, human ratings, and first paraphrases."""

from collections import Counter
from itertools import islice

from scipy.stats import spearmanr

from bench import pivot_tables
from bench.data import print_table, read_records
from bench.quality.rewrites import web_sentences
from paraext import pivot
from paraext.fragments.spans import is_subsumed
from paraext.pivot.store import Store
from paraext.text.tokens import forms_of, is_content

MODES = "none", "simple", "complex"


def labels(data):
    """Print each label mode's coverage, and how often a sub- or superstring comes first.

    First is by the plain probability under any label, on every 20th phrase.
    """
    rows = []
    for mode in MODES:
        store = Store(pivot_tables.table(data, mode))
        is_substring = []
        for phrase, entries in islice(store.all_entries(), 0, None, 20):
            best_id = int(entries["paraphrase"][0])
            best = store.phrases([best_id])[best_id][0]
            is_substring.append(is_subsumed(forms_of(phrase), forms_of(best)))
        counts = store.about["counts"]
        share = sum(is_substring) / len(is_substring)
        rows.append([mode, counts["phrases"], counts["paraphrases"], share])
    print_table("Label modes", ["labels", "phrases", "entries", "sub- or superstring first"], rows)


def ratings(data):
    """Print how well each ranking's scores agree with the held-out human ratings."""
    gold = {
        (record["phrase"], record["paraphrase"]): record["score"]
        for record in read_records(data / "pivot/ratings-wiki.jsonl")
    }
    phrases = sorted({phrase for phrase, _ in gold})

    def row(ranking, top):
        paraphrases = pivot.Table(pivot_tables.table(data, "complex"), ranking=ranking)
        scores = [
            (gold[phrase, entry.paraphrase], entry.score)
            for phrase in phrases
            for entry in paraphrases.lookup(phrase, top=top)
            if (phrase, entry.paraphrase) in gold
        ]
        return [ranking, top, len(scores), float(spearmanr(scores).statistic)]

    rows = (row(ranking, top) for ranking in ("hybrid", "probability") for top in (100, 200, 500))
    print_table("ratings-wiki", ["ranking", "top", "rated pairs", "Spearman"], rows)


def forms(data):
    """Print the first paraphrase of the 100 commonest content words of web text that have one."""
    paraphrases = pivot.Table(pivot_tables.table(data, "complex"))
    words = Counter(
        word
        for sentence in web_sentences(data, fitted=False).values()
        for word in sentence.words
        if word.islower() and word.isalpha() and is_content(word)
    )
    firsts = (entry for word, _ in words.most_common() for entry in paraphrases.lookup(word, top=1))
    for entry in islice(firsts, 100):
        print(entry.phrase, entry.paraphrase, sep=": ", end="; ")
