"""Sheets of rewrites and rules to label blind. The labels are in labels/README.md.

    python -m bench.rewrites fitted DATA > sheet.txt    # writes labels/rewrites-fitted.csv
    python -m bench.rewrites more DATA > sheet.txt    # labels/rewrites-fitted-more.csv
    python -m bench.rewrites unseen DATA RELEASE_PYTHON > sheet.txt    # labels/rewrites-unseen.csv
    python -m bench.rewrites rules DATA > sheet.txt    # labels/rules.csv
    python -m bench.labelling enter labels/NAME.csv answers.txt
    python -m bench.labelling score labels/NAME.csv

The sentences are from the English Web Treebank, which is in no table, and are split into two halves
by their checksums. The files hold a sentence's line and a rewrite's checksum, and no text.
"""

import argparse
import json
import random
import subprocess
import sys
import zlib
from collections import Counter
from difflib import SequenceMatcher
from pathlib import Path

from bench import pivot_tables
from bench.linked import LABELS, rows_of, write_rows
from paraext import pivot
from paraext.model.sentences import Sentence
from paraext.pivot.lookup.meaning_check import Checker
from paraext.pivot.options import QueryOptions
from paraext.pivot.rewrite.rewriter import Rewriter
from paraext.pivot.store import Store

PHRASES, SENTENCES = 800, 200
OF_THE_RELEASE = """
import json, sys
from paraext import pivot
table = pivot.Table(sys.argv[1])
for sentence, phrase in json.load(sys.stdin):
    print(json.dumps([own.sentence for own in table.rewrite(sentence, phrase, top=1)]))
"""


def checksum(text):
    return f"{zlib.crc32(text.encode()):08x}"


def web_sentences(data, *, fitted):
    """By their lines, in a random order."""
    lines = enumerate(pivot_tables.lines_of(data / "trees/ewt.conllu"), 1)
    texts = {line[9:]: number for number, line in lines if line.startswith("# text = ")}
    found = [
        (number, Sentence(text))
        for text, number in texts.items()
        if text.endswith(".") and zlib.crc32(text.encode()) % 2 == fitted
    ]
    random.Random(0).shuffle(found)
    return {number: own for number, own in found if 8 <= len(own.words) <= 22}


def candidates(data):
    """A function from a sentence to all its edits with their features, whatever their scores."""
    rewriter = Rewriter(Store(pivot_tables.table(data, "complex")), QueryOptions(), Checker())

    def of(sentence):
        edits, features = rewriter.judged(sentence, tree := rewriter.tree(sentence), None, 1)
        return edits, features, rewriter.agreeing(tree, edits)

    return of


def marked(old, new):
    a, b, parts = old.split(), new.split(), []
    for kind, i, j, m, n in SequenceMatcher(None, a, b, autojunk=False).get_opcodes():
        same = kind == "equal"
        parts += a[i:j] if same else [f"[[{' '.join(a[i:j])} => {' '.join(b[m:n])}]]"]
    return " ".join(parts)


def sheet(name, drawn):
    """Of a system, a line, and the old and the new sentence."""
    random.Random(0).shuffle(drawn)
    for number, (*_, old, new) in enumerate(drawn):
        print(number, marked(old, new))
    rows = [[system, line, checksum(new), ""] for system, line, _, new in drawn]
    write_rows(LABELS / f"{name}.csv", ["system", "line", "rewrite", "label"], rows)


def fitted(given):
    """Of each sentence, the best two edits, two of the next eight, and one by a rule."""
    of, rng, drawn = candidates(given.data), random.Random(0), []
    for line, sentence in web_sentences(given.data, fitted=True).items():
        edits = sorted(of(sentence)[2], key=lambda own: -own.score)
        pools = (
            edits[:1],
            edits[1:2],
            edits[2:5],
            edits[5:10],
            [own for own in edits if own.by_rule],
        )
        chosen = dict.fromkeys(rng.choice(pool).sentence.text for pool in pools if pool)
        drawn += [("candidates", line, sentence.text, text) for text in chosen]
    sheet("rewrites-fitted", drawn)


def more(given):
    """Once there are weights: of each span, the best two edits with some hope and no label yet."""
    known = {row["rewrite"] for row in rows_of(LABELS / "rewrites-fitted.csv")}
    of, drawn = candidates(given.data), []
    for line, sentence in web_sentences(given.data, fitted=True).items():
        taken = Counter()
        for own in sorted(of(sentence)[2], key=lambda own: -own.score):
            taken[own.span] += 1
            if (
                own.score >= 0.15
                and taken[own.span] < 3
                and checksum(own.sentence.text) not in known
            ):
                drawn.append(("candidates", line, sentence.text, own.sentence.text))
    sheet("rewrites-fitted-more", drawn)


def phrases(data, sentences):
    """Random ones that the baseline rewrites, with that rewrite.

    A phrase has one to four words, of which one at least is a content word, and no name.
    """
    baseline = pivot.Table(pivot_tables.table(data, "none"), ranking="probability", lm="none")
    rng, found = random.Random(0), {}
    while len(found) < PHRASES:
        (line, sentence), length = rng.choice(sentences), rng.randint(1, 4)
        span = (start := rng.randrange(1, len(sentence.words) - length)), start + length
        phrase = sentence.text[slice(*sentence.offsets(*span))]
        plain = phrase.islower() and any(sentence.content[slice(*span)])
        if plain and (first := baseline.rewrite(sentence.text, phrase, top=1)):
            found[line, sentence.text, phrase] = [first[0].sentence]
    return found


def unseen(given):
    """Each system's first rewrite of the same phrases, and the default's of whole sentences."""
    sentences = list(web_sentences(given.data, fitted=False).items())
    asked, path = phrases(given.data, sentences), pivot_tables.table(given.data, "complex")
    table, command = pivot.Table(path), [given.release, "-P", "-c", OF_THE_RELEASE, path]
    released = subprocess.check_output(command, input=json.dumps([k[1:] for k in asked]), text=True)
    answers = {
        "baseline": list(asked.values())[:100],
        "release": list(map(json.loads, released.splitlines())),
        "default": [[own.sentence for own in table.rewrite(*k[1:], top=1)] for k in asked],
    }
    rows = {name: list(zip(asked, own, strict=False)) for name, own in answers.items()}
    whole = [((k, own.text), table.rewrite(own.text, top=5)) for k, own in sentences[:SENTENCES]]
    rng = random.Random(0)
    rows["sentence, first"] = [(k, [own.sentence for own in found[:1]]) for k, found in whole]
    rows["sentence, later"] = [
        (k, [rng.choice(found[1:]).sentence] if found[1:] else []) for k, found in whole
    ]
    drawn = []
    for name, own in rows.items():
        drawn += (answered := [(name, *key[:2], texts[0]) for key, texts in own if texts])
        print(f"{name}: {len(answered)} of {len(own)} have an answer", file=sys.stderr)
    sheet("rewrites-unseen", drawn)


def rules(given):
    best = pivot.Table(pivot_tables.table(given.data, "complex")).rules()[:100]
    random.Random(0).shuffle(best)
    texts = [f"{own.label}: {own.phrase} => {own.paraphrase}" for own in best]
    for number, text in enumerate(texts):
        print(number, text)
    write_rows(
        LABELS / "rules.csv",
        ["system", "rule", "label"],
        [["rules", checksum(own), ""] for own in texts],
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["fitted", "more", "unseen", "rules"])
    parser.add_argument("data", type=Path)
    parser.add_argument("release", nargs="?")
    arguments = parser.parse_args()
    globals()[arguments.part](arguments)
