"""Sheets of rewrites and rules to label blind. The labels are in labels/README.md.

    python -m bench.quality.rewrites fitted DATA > sheet.txt    # writes labels/rewrites-fitted.csv
    python -m bench.quality.rewrites more DATA > sheet.txt    # labels/rewrites-fitted-more.csv
    python -m bench.quality.rewrites unseen DATA > sheet.txt    # labels/rewrites-unseen.csv
    python -m bench.quality.rewrites rules DATA > sheet.txt    # labels/rules.csv
    python -m bench.quality.labelling enter labels/NAME.csv answers.txt
    python -m bench.quality.labelling score labels/NAME.csv

The sentences are from the English Web Treebank, which is in no table, and are split into two halves
by their checksums. The files hold a sentence's line and a rewrite's checksum, and no text.
"""

import argparse
import random
import sys
import zlib
from collections import Counter
from difflib import SequenceMatcher
from pathlib import Path

from bench import pivot_tables
from bench.linked import LABELS, read_rows, write_rows
from paraext import pivot
from paraext.model.sentences import Sentence
from paraext.pivot.lookup.meaning_check import MeaningCheck
from paraext.pivot.options import QueryOptions
from paraext.pivot.rewrite.rewriter import Rewriter
from paraext.pivot.store import Store

PHRASES = 800
SENTENCES = 200


def checksum(text):
    return f"{zlib.crc32(text.encode()):08x}"


def web_sentences(data, *, fitted):
    """Map line numbers to the sentences of one half, in a random order."""
    lines = enumerate(pivot_tables.lines_of(data / "trees/ewt.conllu"), 1)
    texts = {line[9:]: number for number, line in lines if line.startswith("# text = ")}
    half = [
        (number, Sentence(text))
        for text, number in texts.items()
        if text.endswith(".") and zlib.crc32(text.encode()) % 2 == fitted
    ]
    random.Random(0).shuffle(half)
    return {number: sentence for number, sentence in half if 8 <= len(sentence.words) <= 22}


def default_rewriter(data):
    return Rewriter(Store(pivot_tables.table(data, "complex")), QueryOptions(), MeaningCheck())


def agreeing_edits(rewriter, sentence):
    """List all the edits whose tags agree, whatever their scores, the best first."""
    tree = rewriter.parse(sentence)
    edits, _ = rewriter.hybrid_edits(sentence, tree, None, 1)
    return sorted(rewriter.keep_agreeing(tree, edits), key=lambda edit: -edit.score)


def show_changes(old, new):
    """Write each change as [[old => new]]."""
    a, b = old.split(), new.split()
    parts = []
    for kind, i, j, m, n in SequenceMatcher(None, a, b, autojunk=False).get_opcodes():
        if kind == "equal":
            parts += a[i:j]
        else:
            parts.append(f"[[{' '.join(a[i:j])} => {' '.join(b[m:n])}]]")
    return " ".join(parts)


def write_sheet(name, items):
    """Print the items shuffled, and write their file with empty labels.

    An item is a system, a line number, and the old and the new sentence.
    """
    random.Random(0).shuffle(items)
    rows = []
    for number, (system, line, old, new) in enumerate(items):
        print(number, show_changes(old, new))
        rows.append([system, line, checksum(new), ""])
    write_rows(LABELS / f"{name}.csv", ["system", "line", "rewrite", "label"], rows)


def fitted(data):
    """Draw of each sentence the best two edits, two of the next eight, and one by a rule."""
    rewriter = default_rewriter(data)
    rng = random.Random(0)
    items = []
    for line, sentence in web_sentences(data, fitted=True).items():
        edits = agreeing_edits(rewriter, sentence)
        by_rule = [edit for edit in edits if edit.by_rule]
        pools = edits[:1], edits[1:2], edits[2:5], edits[5:10], by_rule
        chosen = dict.fromkeys(rng.choice(pool).sentence.text for pool in pools if pool)
        items += [("candidates", line, sentence.text, text) for text in chosen]
    write_sheet("rewrites-fitted", items)


def more(data):
    """Draw of each span the best two edits, if promising and not labelled. This needs weights."""
    labelled = {row["rewrite"] for row in read_rows(LABELS / "rewrites-fitted.csv")}
    rewriter = default_rewriter(data)
    items = []
    for line, sentence in web_sentences(data, fitted=True).items():
        per_span = Counter()
        for edit in agreeing_edits(rewriter, sentence):
            per_span[edit.span] += 1
            new = edit.sentence.text
            if edit.score >= 0.15 and per_span[edit.span] < 3 and checksum(new) not in labelled:
                items.append(("candidates", line, sentence.text, new))
    write_sheet("rewrites-fitted-more", items)


def draw_phrases(data, sentences):
    """Map random (line, sentence, phrase) to the baseline's first rewrite, where it has one.

    A phrase has one to four words, of which one at least is a content word, and no name.
    """
    baseline = pivot.Table(pivot_tables.table(data, "none"), ranking="probability", lm="none")
    rng = random.Random(0)
    rewrites = {}
    while len(rewrites) < PHRASES:
        line, sentence = rng.choice(sentences)
        length = rng.randint(1, 4)
        start = rng.randrange(1, len(sentence.words) - length)
        phrase = sentence.text[slice(*sentence.offsets(start, start + length))]
        is_plain = phrase.islower() and any(sentence.content[start : start + length])
        if is_plain and (first := baseline.rewrite(sentence.text, phrase, top=1)):
            rewrites[line, sentence.text, phrase] = first
    return rewrites


def unseen(data):
    """Draw each system's first rewrite of the same phrases, and the default's of sentences."""
    sentences = list(web_sentences(data, fitted=False).items())
    by_baseline = draw_phrases(data, sentences)
    table = pivot.Table(pivot_tables.table(data, "complex"))
    whole = [
        (line, sentence.text, table.rewrite(sentence.text, top=5))
        for line, sentence in sentences[:SENTENCES]
    ]
    rng = random.Random(0)
    # For each system: a line, its sentence, and a list with one rewrite or none.
    answers = {
        "baseline": [(line, text, first) for (line, text, _), first in by_baseline.items()][:100],
        "default": [
            (line, text, table.rewrite(text, phrase, top=1)) for line, text, phrase in by_baseline
        ],
        "sentence, first": [(line, text, rewrites[:1]) for line, text, rewrites in whole],
        "sentence, later": [
            (line, text, [rng.choice(rewrites[1:])] if rewrites[1:] else [])
            for line, text, rewrites in whole
        ],
    }
    items = []
    for system, rows in answers.items():
        answered = [(system, line, text, first[0].sentence) for line, text, first in rows if first]
        print(f"{system}: {len(answered)} of {len(rows)} have an answer", file=sys.stderr)
        items += answered
    write_sheet("rewrites-unseen", items)


def rules(data):
    """Draw the 100 best supported rules."""
    best = pivot.Table(pivot_tables.table(data, "complex")).rules()[:100]
    random.Random(0).shuffle(best)
    texts = [f"{rule.label}: {rule.phrase} => {rule.paraphrase}" for rule in best]
    for number, text in enumerate(texts):
        print(number, text)
    rows = [["rules", checksum(text), ""] for text in texts]
    write_rows(LABELS / "rules.csv", ["system", "rule", "label"], rows)


if __name__ == "__main__":
    sheets = {sheet.__name__: sheet for sheet in (fitted, more, unseen, rules)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=sheets)
    parser.add_argument("data", type=Path)
    arguments = parser.parse_args()
    sheets[arguments.part](arguments.data)
