"""The file of the judge's training pairs.

It has a line for each sentence, before the first line for a pair of spans that has it.
"""

import gzip
from typing import NamedTuple

import msgspec
import numpy as np

from bench.fitting.common import FOLDER
from paraext.meaning.cross import span_text
from paraext.model.sentences import Sentence

PATH = FOLDER / "pairs.jsonl.gz"


class TrainingPairs(NamedTuple):
    """For each pair: the numbers of its two `sentences`, its two spans, and their two texts."""

    sentences: list[Sentence]
    sides: np.ndarray
    spans: np.ndarray
    texts: list[tuple[str, str]]


def write(questions):
    FOLDER.mkdir(parents=True, exist_ok=True)
    numbers, draft = {}, PATH.with_suffix(".draft")
    with gzip.open(draft, "wb") as file:
        for a, x, b, y in questions:
            for sentence in a, b:
                if sentence not in numbers:
                    numbers[sentence] = len(numbers)
                    names = [(word, sentence.forms[word]) for word in sentence.replaced]
                    file.write(msgspec.json.encode([sentence.text, sentence.words, names]) + b"\n")
            line = [numbers[a], x, numbers[b], y, span_text(a, x), span_text(b, y)]
            file.write(msgspec.json.encode(line) + b"\n")
    draft.replace(PATH)


def read(size=None):
    """Read `size` of the distinct pairs, or all, each a random way round.

    The order is random, but a pair tends to come the earlier, the quicker the teachers read it.
    """
    sentences, distinct, rng = [], {}, np.random.default_rng(0)
    with gzip.open(PATH) as file:
        for line in map(msgspec.json.decode, file):
            if isinstance(line[0], str):
                text, words, names = line
                sentences.append(Sentence(text, words))
                for word, name in names:
                    sentences[-1] = sentences[-1].with_name(word, "", name)
            else:
                a, x, b, y, first, second = line
                distinct.setdefault((first, second), [(a, x, first), (b, y, second)])
    pairs = list(distinct.values())
    words = np.array([len(f"{a[2]} {b[2]}".split()) for a, b in pairs])
    order = np.argsort((words + 3) * rng.random(len(pairs)), kind="stable")
    turned = rng.random(len(pairs)) < 0.5
    pairs = [pairs[index][::-1] if turned[index] else pairs[index] for index in order[:size]]
    return TrainingPairs(
        sentences,
        np.array([(a, b) for (a, _, _), (b, _, _) in pairs]),
        np.array([(*x, *y) for (_, x, _), (_, y, _) in pairs]),
        [(first, second) for (_, _, first), (_, _, second) in pairs],
    )
