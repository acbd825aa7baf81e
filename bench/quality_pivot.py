"""The quality of paraphrase tables: coverage, substrings, human ratings, and rewrites to label."""

import random
import sys

from scipy.stats import spearmanr

from bench import pivot_tables
from bench.data import records, table
from paraext import pivot
from paraext.files.tables import write_table
from paraext.fragments.spans import subsumed
from paraext.model.sentences import Sentence
from paraext.pivot.store import Store
from paraext.text.tokens import forms_of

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

    def row(mode, ranking):
        opened = pivot.Table(pivot_tables.table(data, mode), ranking=ranking)
        found = (
            own for phrase in sorted({p for p, _ in gold}) for own in opened.lookup(phrase, top=100)
        )
        both = [
            (gold[key], own.score) for own in found if (key := (own.phrase, own.paraphrase)) in gold
        ]
        return [mode, ranking, len(both), float(spearmanr(both).statistic)]

    rows = (row(mode, ranking) for mode in MODES for ranking in ("hybrid", "probability"))
    table("ratings-wiki, top 100", ["labels", "ranking", "rated pairs", "Spearman"], rows)


def rewrites(data, seed=2, size=100):
    """Each system's first rewrite of random phrases that both can rewrite, as a sheet to label.

    The sentences are from the English Web Treebank, which is in no table. A phrase has one to
    four words, of which one at least is a content word, and no name.
    """
    baseline = pivot.Table(pivot_tables.table(data, "none"), ranking="probability", lm="none")
    default, rng = pivot.Table(pivot_tables.table(data, "complex")), random.Random(seed)
    lines = pivot_tables.lines_of(data / "trees/ewt.conllu")
    sentences = [Sentence(line[9:]) for line in lines if line.startswith("# text = ")]
    sentences = [s for s in sentences if 8 <= len(s.words) <= 22 and s.text.endswith(".")]
    rows, answered = [], 0
    while len(rows) < 2 * size:
        sentence, length = rng.choice(sentences), rng.randint(1, 4)
        span = (start := rng.randrange(1, len(sentence.words) - length)), start + length
        phrase = sentence.text[slice(*sentence.offsets(*span))]
        plain = phrase.islower() and any(sentence.content[slice(*span)])
        if plain and (first := baseline.rewrite(sentence.text, phrase, top=1)):
            answered += 1
            if second := default.rewrite(sentence.text, phrase, top=1):
                for system, (own,) in ("baseline", first), ("default", second):
                    rows.append([system, sentence.text, phrase, own.paraphrase, own.score])
    write_table(sys.stdout, ["system", "sentence", "phrase", "paraphrase", "score"], rows)
    print(f"The default rewrote {size} of the {answered} that the baseline did.", file=sys.stderr)
