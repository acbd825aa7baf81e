"""Run folders with chosen contents, written by the package's own serialiser."""

import json
import re
from collections import Counter
from contextlib import ExitStack

import numpy as np

from paraext.base.arrays import starts_of
from paraext.model.documents import Document
from paraext.model.results import Alignment, Fragment, Result, Span
from paraext.runs.integrity import checksum_of
from paraext.runs.manifest import MANIFEST, Counts, files_of, kinds_of
from paraext.runs.records import FILES, serialise
from paraext.runs.writer import outline


def result(name, texts, rows, links=(), fragments=()):
    """A link is (a, b, score), over the documents end to end. A fragment is (a, part, b, part)."""
    places = [
        (doc, k, text) for doc, sentences in texts.items() for k, text in enumerate(sentences)
    ]

    def span(position, part):
        doc, index, text = places[position]
        return Span(doc, index, text.index(part), text.index(part) + len(part), part, part)

    fragment_pairs = [
        Fragment(name, span(*parts[:2]), span(*parts[2:]), 0.75, "NP") for parts in fragments
    ]
    pairs = np.array([link[:2] for link in links], np.int64).reshape(-1, 2)
    alignment = Alignment(np.array(rows), pairs, np.array([link[2] for link in links]))
    return Result(name, [Document(*item) for item in texts.items()], fragment_pairs, [], alignment)


def grid(name, documents, length, tail=""):
    """Each row is full, and its first sentence is linked to the others, best in the last row."""
    texts = {
        f"d{d:03}": [f"{name} {d}:{k}.{tail}" for k in range(length)] for d in range(documents)
    }
    starts = starts_of([length] * documents)[1:documents]
    links = [(k, start + k, round((k + 1) / length, 4)) for k in range(length) for start in starts]
    fragments = [(a, name, b, name) for a, b, _ in links]
    return result(name, texts, [[k] * documents for k in range(length)], links, fragments)


MARKET = [
    "The farmer drove his {cart} to the market at dawn.",
    "Two dogs ran behind the {cart} all the way there.",
    "They filled the empty {cart} with sacks of flour.",
    "His daughter hung a {lamp} over the stall that night.",
    "Moths flew around the {lamp} until the rain began.",
    "At last someone blew the {lamp} out and went home.",
]


def market(name, length=6):
    """Two versions of a tale, whose rewordings are "cart" and "wagon", and "lamp" and "lantern"."""
    habits = {"new": {"cart": "cart", "lamp": "lamp"}, "old": {"cart": "wagon", "lamp": "lantern"}}
    texts = {
        doc: [sentence.format(**words) for sentence in MARKET[:length]]
        for doc, words in habits.items()
    }
    links = [(k, length + k, round(0.9 - k / 20, 2)) for k in range(length)]
    return result(name, texts, [[k, k] for k in range(length)], links)


def write_run(folder, results, command="extract", **manifest):
    folder.mkdir()
    job = outline(command, {"method": "posterior", "similarity": "lexical"})
    counts = Counter(dict.fromkeys(Counts.__annotations__, 0))
    with ExitStack() as stack:
        files = {k: stack.enter_context((folder / FILES[k]).open("wb")) for k in kinds_of(job)}
        for output in map(serialise, results):
            counts.update(output.counts)
            for kind, file in files.items():
                file.writelines(output.lines[kind])
    checksums = {name: checksum_of(folder / name) for name in files_of(job)}
    outcome = {
        "counts": counts,
        "skipped": [],
        "warnings": [],
        "failed": [],
        "checksums": checksums,
    }
    (folder / MANIFEST).write_text(json.dumps(job | outcome | manifest))
    return folder


def embedded(path):
    """A page's groups, and its index."""
    blocks = re.findall('<script type="application/json"[^>]*>([^<]*)<', path.read_text("utf-8"))
    *groups, index = map(json.loads, blocks)
    return groups, index


def parsed(content):
    """The records of a download."""
    return [json.loads(line) for line in content.splitlines()]


STORY = result(
    "story",
    {
        "x": ["😀𝒜 The quick hare slept.", "Nobody’s cafe\u0301 (open)."],
        "y": ["A fast rabbit dozed.", "The end."],
        "z": ["הארנב ישן.", "It was over."],
    },
    [[0, 0, 0], [1, -1, -1], [-1, 1, 1]],
    [(0, 4, 0.5), (0, 2, 0.9), (3, 5, 0.7)],
    [(0, "quick hare", 2, "fast rabbit"), (0, "hare slept", 4, "ישן")],
)
AWKWARD = [
    "</script><img src=x onerror=alert(1)>",
    "<!--<script>",
    "=1+1",
    "a\tb\nc\r\nd\u2028e",
    "a ||| b",
    "__proto__",
    "constructor",
    "$data ${script} &amp; \\u003c \"'",
]
