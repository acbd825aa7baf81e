"""Distil the default judge from the cross-encoders, on the built-in network's word vectors.

    python -m bench.fitting.fit_head [--size N] [--write]

It reads the first N of the pairs that bench/fitting/judge_pairs.py has written. The default is the
number that the saved judge was taught on. All 563,000 take the teachers several hours of one core.
"""

import argparse

import numpy as np
import torch
from torch.nn import functional

from bench.fitting import judge_pair_file, judge_teachers
from bench.fitting.common import cached
from bench.fitting.head_model import PROJECTED, HeadNetwork
from bench.fitting.training import Optimiser, export
from paraext.base.threads import blocks_of
from paraext.meaning import EVIDENCE, Questions, head
from paraext.network.reading import builtin_network
from paraext.words.table import PairTable

SIZE = 168_000
EPOCHS, RATE, DECAY = 5, 4e-3, 0.05
BATCH = 4000  # Words.
BLOCK = 10_000  # Pairs that the network reads together.
WIDENED = 0.4  # The share of pairs that are shown with a word that both have beside their spans.
LONG_BATCHES = 0.0012  # In an epoch, for each pair.
MOST_PARTS = 8  # Of a long pair.
ENTAILS, CONTRADICTION = map(EVIDENCE.index, ["a entails b", "contradiction"])
HELD_OUT = 97  # One pair in so many.
IMPORTANCE = torch.tensor([1.0, 1.0, 1.0, 6.0])  # Of each kind of EVIDENCE, as similarity is rare.


def laid_out(pairs):
    """Read the pairs' sentences. Returns their words, and where spans and sentences lie."""
    order = np.argsort(pairs.sides.min(1), kind="stable")
    columns, offset = [], 0
    spans, limits = np.empty((2, *pairs.spans.shape), np.int64)
    for block in blocks_of(len(order), BLOCK):
        rows = order[block]
        table = PairTable([(pairs.sentences[a], pairs.sentences[b]) for a, b in pairs.sides[rows]])
        words = head.Words.of(table)
        spans[rows] = words.spans_of(Questions(table, np.arange(len(rows)), pairs.spans[rows]))
        spans[rows] += offset
        limits[rows] = words.places[table.bounds] + offset
        columns.append((words.vectors.astype(np.float16), words.flags.astype(bool), words.stems))
        offset += len(words.stems)
    return [np.concatenate(column) for column in zip(*columns, strict=True)], spans, limits


class Examples:
    """The words of the training pairs, with the teachers' answers."""

    def __init__(self, size):
        pairs = judge_pair_file.read(size)
        recipe = pairs.texts, builtin_network().revision
        words, spans, limits = cached("judge-words", recipe, lambda: laid_out(pairs))
        self.vectors, self.flags, self.stems = words
        self.answers = np.concatenate(list(judge_teachers.answers(pairs.texts)))
        self._spans = head.trim_shared_ends(self.stems, spans)
        self._wider = head.trim_shared_ends(self.stems, self._widened(spans, limits))

    def _widened(self, spans, limits):
        """Take in a word that both spans have before them, and one that both have after."""
        wider = spans.copy()
        for columns, step in ([0, 2], -1), ([1, 3], 1):
            has_room = (spans[:, columns] != limits[:, columns]).all(1)
            beside = self.stems[(spans[:, columns] + min(step, 0)) * has_room[:, None]]
            wider[:, columns] += step * (has_room & np.equal(*beside.T))[:, None]
        return wider

    def batches(self, chosen, rng, widened=0.0):
        """Deal the chosen pairs into batches of like size, each as its words' rows and answers."""
        is_wider = rng.random((len(chosen), 1)) < widened
        spans, turned = head.longer_first(
            np.where(is_wider, self._wider[chosen], self._spans[chosen])
        )
        answers = self.answers[chosen]
        answers[turned] = answers[turned][:, head.SWAPPED_COLUMNS]
        sizes = spans[:, 1::2] - spans[:, ::2]
        order = np.argsort(sizes[:, 0] + 0.5 * sizes[:, 1] + 3 * rng.random(len(chosen)))
        batch_of = np.cumsum(sizes[order].sum(1) + 4) // BATCH
        parts = np.split(order, np.flatnonzero(np.diff(batch_of)) + 1)
        return [(head.padded_rows(spans[part]), answers[part]) for part in parts]

    def long_batches(self, chosen, rng):
        """Make batches of long pairs, which the teachers read too slowly, by joining short ones.

        All the parts of a pair are entailed, but in half of the pairs one part is any at all.
        """
        entailed = chosen[self.answers[chosen, ENTAILS] > 0.8]
        for _ in range(round(LONG_BATCHES * len(chosen))):
            count = rng.integers(2, MOST_PARTS + 1)
            parts = rng.choice(entailed, (BATCH // (30 * count), count))
            parts[::2, rng.integers(count)] = rng.choice(chosen, len(parts[::2]))
            answers = np.full((len(parts), len(EVIDENCE)), np.nan, np.float32)
            answers[:, ENTAILS] = self.answers[parts, ENTAILS].min(1)
            answers[:, CONTRADICTION] = self.answers[parts, CONTRADICTION].max(1)
            sides = head.padded_rows(self._wider[parts.ravel()])
            yield [without_gaps(side.reshape(len(parts), -1)) for side in sides], answers

    def odds(self, judge, rows):
        a, b = (torch.from_numpy(self.vectors[side]).float() for side in rows)
        flags = (torch.from_numpy(self.flags[side]).float() for side in rows)
        same, scale = torch.from_numpy(head.same_stems(self.stems, *rows)), a.shape[2] ** 0.5
        return judge.odds(
            judge.project(a) * scale, judge.project(b) * scale, *flags, a @ b.mT, same
        )


def without_gaps(rows):
    """Move the zeros that pad to the end of each line, and drop the columns that have no other."""
    moved = np.take_along_axis(rows, np.argsort(rows == 0, axis=1, kind="stable"), axis=1)
    return moved[:, : np.count_nonzero(rows, axis=1).max()]


def distil(examples):
    torch.manual_seed(0)
    judge, rng = HeadNetwork(examples.vectors.shape[1]), np.random.default_rng(0)
    everything = np.arange(len(examples.answers))
    is_held_out = everything % HELD_OUT == 0
    optimiser = Optimiser(judge, judge.matrices(), RATE, DECAY)
    for epoch in range(EPOCHS):
        batches = examples.batches(everything[~is_held_out], rng, WIDENED)
        batches += examples.long_batches(everything[~is_held_out], rng)
        for number, index in enumerate(rng.permutation(len(batches))):
            rows, answers = batches[index]
            wanted = torch.from_numpy(answers)
            loss = functional.binary_cross_entropy_with_logits(
                examples.odds(judge, rows), wanted.nan_to_num(), ~wanted.isnan() * IMPORTANCE
            )
            optimiser.step(loss * len(wanted) / 100, (epoch + number / len(batches)) / EPOCHS)
        report(judge, examples, everything[is_held_out])
    return judge


def report(judge, examples, held_out):
    batches = examples.batches(held_out, np.random.default_rng(0))
    with torch.no_grad():
        predicted = torch.cat([examples.odds(judge, rows).sigmoid() for rows, _ in batches]).numpy()
    answers = np.concatenate([answers for _, answers in batches])
    for name, ours, theirs in zip(EVIDENCE, predicted.T, answers.T, strict=True):
        known = ~np.isnan(theirs)
        print(f"{name}: {np.corrcoef(ours[known], theirs[known])[0, 1]:.3f}", end="; ")
    print("as correlations with the teachers, on pairs that were held out", flush=True)


def write(judge):
    projection = judge.project.weight.detach().numpy().T
    np.save(head.PROJECTION, (projection * len(projection) ** 0.5).astype(np.float16))
    a_axes, b_axes = ("questions", "a_words"), ("questions", "b_words")
    inputs = {
        "a": (torch.ones(2, 3, PROJECTED), a_axes),
        "b": (torch.ones(2, 4, PROJECTED), b_axes),
        "a_flags": (torch.ones(2, 3, len(head.INPUT_FLAGS)), a_axes),
        "b_flags": (torch.ones(2, 4, len(head.INPUT_FLAGS)), b_axes),
        "cosines": (torch.ones(2, 3, 4), (*a_axes, "b_words")),
        "same": (torch.ones(2, 3, 4), (*a_axes, "b_words")),
    }
    export(judge, inputs, ["evidence"], head.GRAPH)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=SIZE)
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    distilled = distil(Examples(arguments.size))
    if arguments.write:
        write(distilled)
