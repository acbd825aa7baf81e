"""Teach the default judge's network to answer as the cross-encoders do.

    python -m bench.fit_head lessons.jsonl.gz [--size N] [--write]

It takes a sample of bench/lessons.py's lessons. The teachers answer about 40 a second on one core,
and their answers are kept beside the lessons.
"""

import argparse
import gzip
from pathlib import Path

import msgspec
import numpy as np
import torch
from torch import nn
from torch.nn import functional

from bench import teachers
from paraext.encoders.choosing import load_encoder
from paraext.encoders.hub import DEFAULT_ENCODER
from paraext.meaning import EVIDENCE, Question, head
from paraext.model.batches import Batch
from paraext.model.sentences import Sentence

WIDTH, EPOCHS, BATCH, RATE = 384, 10, 128, 2e-3
LESSONS, BLOCK = 120_000, 3_000
WIDENED = 5  # Words, at most, on either side.
HELD_OUT = 50  # One lesson in so many.


class Network(nn.Module):
    """Each word attends to the other span and is compared with what it finds there (Parikh et al.
    2016). The comparisons are pooled, and the pools of both spans give the evidence."""

    def __init__(self, inner=128, hidden=160, pooled=96):
        super().__init__()
        flags = len(head.FLAGS)
        self.project = nn.Sequential(nn.Dropout(0.05), nn.Linear(WIDTH, inner))
        self.against = nn.Parameter(torch.tensor([-1.0, -1.0, 1.0, -0.3]))
        self.sharpness = nn.Parameter(torch.tensor([1.0, 0.3, 0.2]))
        self.compare = nn.Sequential(
            nn.Linear(3 * inner + 2 * flags + 6, hidden), nn.ReLU(), nn.Linear(hidden, pooled)
        )
        self.objection = nn.Linear(pooled, 1)
        self.decide = nn.Sequential(nn.Linear(4 * pooled, hidden), nn.ReLU(), nn.Linear(hidden, 3))

    def forward(self, a, b, a_flags, b_flags, same):
        return torch.sigmoid(self.odds(a, b, a_flags, b_flags, same))

    def odds(self, a, b, a_flags, b_flags, same):
        cosines = a @ b.transpose(1, 2)
        p, q = self.project(a * WIDTH**0.5), self.project(b * WIDTH**0.5)
        x, x_against = self.pool(p, q, a_flags, b_flags, cosines, same)
        y, y_against = self.pool(
            q, p, b_flags, a_flags, cosines.transpose(1, 2), same.transpose(1, 2)
        )
        forth, back = self.decide(torch.cat([x, y], 1)), self.decide(torch.cat([y, x], 1))
        odds = torch.cat([forth[:, :1], back[:, :1], (forth + back)[:, 1:] / 2], 1)
        return odds + (x_against + y_against) * self.against

    def pool(self, own, other, flags, other_flags, cosines, same):
        mask, others = flags[..., :1], other_flags[..., :1].transpose(1, 2)
        place, other_place = (
            (m.cumsum(axis) - 0.5) / (m.sum(axis, True) + 0.01)
            for m, axis in [(mask, 1), (others, 2)]
        )
        moved = other_place - place
        scores = self.sharpness[0] * cosines + self.sharpness[1] * same
        attention = (10 * (scores - self.sharpness[2] * moved.abs()) + 50 * others).softmax(2)
        found = attention @ other
        # A word whose partner has a better one is itself left over.
        best = (cosines * mask).amax(1, True)
        figures = [
            *((values * others).amax(2, True) for values in (cosines, same)),
            *((attention * v).sum(2, True) for v in (cosines, moved, cosines - best)),
            place,
        ]
        parts = [own, (own - found).abs(), own * found, flags, attention @ other_flags]
        compared = self.compare(torch.cat([*parts, 4 * torch.cat(figures, 2)], 2)).relu() * mask
        pools = compared.amax(1), compared.sum(1) / (mask.sum(1) + 1).sqrt()
        # One word can speak against a pair, however long the rest of it is.
        return torch.cat(pools, 1), (functional.softplus(self.objection(compared)) * mask).amax(1)


def read(path, size):
    """A sample of the lessons, as questions and as pairs of texts."""
    lines, asked = [], []
    with gzip.open(path) as file:
        for line in map(msgspec.json.decode, file):
            (lines if isinstance(line[0], str) else asked).append(line)
    asked = [asked[k] for k in np.random.default_rng(0).permutation(len(asked))[:size]]
    numbers = sorted({own[side] for own in asked for side in (0, 2)})
    encoder, sentences = load_encoder(DEFAULT_ENCODER), {}
    for start in range(0, len(numbers), BLOCK):
        own = numbers[start : start + BLOCK]
        bare = [Sentence(*lines[k][:2]) for k in own]
        encoded = encoder.encode(Batch.of(bare), words=True).attached(bare)
        for k, sentence in zip(own, encoded, strict=True):
            for word, name in lines[k][2]:
                sentence = sentence.with_name(word, "", name)
            sentences[k] = sentence
    questions = [Question(sentences[a], x, sentences[b], y) for a, x, b, y, *_ in asked]
    return questions, [tuple(own[4:]) for own in asked]


def answers_to(texts, path):
    found = np.load(path) if path.exists() else np.empty((0, len(EVIDENCE)), np.float32)
    if blocks := [texts[k : k + BLOCK] for k in range(len(found), len(texts), BLOCK)]:
        for more in teachers.answers(blocks):
            np.save(path, found := np.vstack([found, more]))
    return found[: len(texts)]


class Lessons:
    def __init__(self, path, size):
        questions, texts = read(path, size)
        self.words, self.spans = head.laid_out(questions)
        self.answers = answers_to(texts, path.with_name("answers.npy"))
        self._wider = self.spans.copy()
        for _ in range(WIDENED):
            for columns, step in ([0, 2], -1), ([1, 3], 1):
                at = np.clip(self._wider[:, columns] + min(step, 0), 0, len(self.words.stems) - 1)
                same = np.equal(*self.words.stems[at].T) & self.words.flags[at, 0].all(1)
                self._wider[:, columns] += (
                    step * (same & (at.max(1) < len(self.words.stems) - 1))[:, None]
                )

    def batches(self, chosen, rng, widened=0.0):
        """Of lessons of like size: the network's inputs, the answers, and which of those count.

        A `widened` share takes in the words that both sides have around their spans. That changes
        their similarity, but not what follows from what.
        """
        wider = rng.random(len(self.spans)) < widened
        spans = np.where(wider[:, None], self._wider, self.spans)
        counted = np.ones((len(spans), len(EVIDENCE)), np.float32)
        counted[:, -1] = (spans == self.spans).all(1)
        sizes = (spans[chosen, 1::2] - spans[chosen, ::2]).max(1)
        chosen = chosen[np.argsort(sizes + 2 * rng.random(len(chosen)))]
        parts = np.array_split(chosen, -(-len(chosen) // BATCH))
        for own in map(parts.__getitem__, rng.permutation(len(parts))):
            arrays = *head.inputs(self.words, spans[own]).values(), self.answers[own], counted[own]
            *given, answers, weights = map(torch.from_numpy, arrays)
            yield given, answers, weights


def taught(network, lessons, epochs=EPOCHS):
    rng, everything = np.random.default_rng(0), np.arange(len(lessons.answers))
    held = everything % HELD_OUT == 0
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    steps = epochs * -(-int((~held).sum()) // BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, steps, pct_start=0.1)
    for _ in range(epochs):
        for given, *answers in lessons.batches(everything[~held], rng, 0.35):
            loss = functional.binary_cross_entropy_with_logits(network.odds(*given), *answers)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
    network.eval()
    with torch.no_grad():
        pairs = [(network(*given), own) for given, own, _ in lessons.batches(everything[held], rng)]
    found, answers = (torch.cat(own).numpy() for own in zip(*pairs, strict=True))
    for name, x, y in zip(EVIDENCE, found.T, answers.T, strict=True):
        print(f"{name}: correlation with the teachers {np.corrcoef(x, y)[0, 1]:.3f}", flush=True)
    return network


def export(network, path):
    sizes = {"a": (3, WIDTH), "b": (4, WIDTH), "a_flags": (3, len(head.FLAGS))}
    sizes |= {"b_flags": (4, len(head.FLAGS)), "same": (3, 4)}
    axes = {name: {0: "pairs", 1: name[0] + "_words"} for name in sizes}
    axes["same"] = {0: "pairs", 1: "a_words", 2: "b_words"}
    example = tuple(torch.ones(2, *size) for size in sizes.values())
    options = {"input_names": list(sizes), "dynamic_axes": axes, "opset_version": 17}
    torch.onnx.export(network, example, path, dynamo=False, **options)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", type=Path)
    parser.add_argument("--size", type=int, default=LESSONS)
    parser.add_argument("--write", action="store_true")
    given = parser.parse_args()
    torch.manual_seed(0)
    result = taught(Network(), Lessons(given.lessons, given.size))
    if given.write:
        export(result, head.PATH)
