"""Fit the networks that weigh the suspects of each kind of conflict.

    python -m bench.fitting.fit_conflicts DATA                       # writes them
    python -m bench.fitting.fit_conflicts DATA --draw N > sheet.txt  # N suspects to label

A pair with a conflict says only that one of its suspects is true: one of the planted kind in the
planted place, or for a claim any. A pair with none says that all its suspects are false, but for
those that labels/conflicts-fitted.csv knows better. The hidden layers see only the sets that have
a licence. The output layers are then fitted again on all.
"""

import argparse
import hashlib
import random
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from bench import linked
from bench.conflict_data import BATCH, aligned_batches, print_conflict
from bench.fitting.common import save_weights
from bench.fitting.conflict_examples import ANY, examples
from paraext.conflicts.search import ConflictSearch, odds_of

LABELS = linked.LABELS / "conflicts-fitted.csv"
UNLICENSED = "mtref", "outlets", "relations"
REAL = "edinburgh", "mtref", "bible", "stories", "outlets"
HIDDEN = {"negation": 24, "number": 12, "name": 24, "modality": 6, "opposite": 12, "role": 24}
STEPS, LAST_STEPS, RATE, DECAY = 500, 150, 0.02, 5e-5
# By source, what a false suspect counts, and a pair with a conflict. The latter is then multiplied
# by its kind's weight. A suspect that is labelled true counts LABELLED.
FALSE = {
    "edinburgh": 4,
    "mtref": 6,
    "bible": 1,
    "stories": 3,
    "outlets": 30,
    "phrases": 4,
    "twins": 1,
}
FALSE |= {"paws": 2, "one_word": 3, "relations": 3, "copies": 2, "extended": 2, "harmless": 4}
TRUE = {"edinburgh": 3, "mtref": 4, "bible": 0.5, "stories": 1, "outlets": 4, "phrases": 0.5}
TRUE |= {"paws": 2, "one_word": 2, "copies": 0.5, "extended": 0.5, "twins": 3}
OF_A_KIND = {"number": 2, "negation": 2, "name": 2, "modality": 2}
LABELLED = 3.0
# Added to each kind's log odds. They were chosen on every second pair of mtref and of outlets.
LEANING = {"negation": 0.5, "number": 0, "name": 0.3, "modality": -0.3, "opposite": -0.3, "role": 0}


class Rows(NamedTuple):
    """The suspects of one kind: features, and the example and characters (n × 4) of each."""

    names: list[str]
    inputs: np.ndarray
    examples: np.ndarray
    characters: np.ndarray


def word_span(sentence, start, end):
    """Find the words that start within some characters."""
    return np.searchsorted([first for first, _ in sentence.spans], [start, end]).tolist()


def suspects_of(pairs):
    """List the suspects of all the pairs, by kind."""
    parts = defaultdict(list)
    for number, aligned in enumerate(aligned_batches(pairs)):
        spans = aligned.table.whole_spans
        for index, (a, b, *_) in enumerate(aligned):
            if given := pairs[number * BATCH + index].spans:
                spans[index] = word_span(a, *given[:2]) + word_span(b, *given[2:])
        for found in ConflictSearch(aligned).suspects(np.arange(len(aligned)), spans):
            characters = [
                aligned[index].a.offsets(*words[:2]) + aligned[index].b.offsets(*words[2:])
                for index, words in zip(found.pairs.tolist(), found.spans.tolist(), strict=True)
            ]
            inputs = np.array(list(found.features.values()), np.float32).T
            owners = found.pairs + number * BATCH
            parts[found.kind].append(Rows(list(found.features), inputs, owners, characters))
    return {
        kind: Rows(rows[0].names, *map(np.concatenate, list(zip(*rows, strict=True))[1:]))
        for kind, rows in parts.items()
    }


def pair_key(pair):
    """Make the key under which the labels of a pair's suspects are stored."""
    return hashlib.sha256(f"{pair.a}\n{pair.b}".lower().encode()).hexdigest()[:12]


def read_labels():
    """Read the labelled suspects of each pair: the characters of each, and whether it is true."""
    labels = defaultdict(list)
    for row in linked.read_rows(LABELS):
        key, _, *characters, label = row.values()
        labels[key].append((list(map(int, characters)), label == "true"))
    return labels


def overlap(first, second):
    return first[0] < second[1] and second[0] < first[1]


def label_of(labelled, characters):
    """Find the label of the suspect that overlaps these characters on both sides, or None."""
    return next(
        (
            is_true
            for other, is_true in labelled
            if overlap(other[:2], characters[:2]) and overlap(other[2:], characters[2:])
        ),
        None,
    )


def targets_of(kind, rows, all_examples, labels):
    """Give each suspect the weight of being false, and the example that it may be true in, or -1.

    Also returns the weight of each of those examples.
    """
    false, bags = np.zeros(len(rows.examples), np.float32), np.full(len(rows.examples), -1)
    weights = {}
    for row, (index, characters) in enumerate(zip(rows.examples, rows.characters, strict=True)):
        example = all_examples[index]
        if example.characters and not overlap(example.characters, characters[2:]):
            continue
        if example.kind in (ANY, kind):
            bags[row], weights[index] = index, TRUE[example.source] * OF_A_KIND.get(example.kind, 1)
        elif example.kind is None:
            labelled = labels.get(pair_key(example.pair), [])
            label = label_of(labelled, characters)
            if label:
                bags[row], weights[index] = index, LABELLED
            elif label is not None or not any(is_true for _, is_true in labelled):
                false[row] = FALSE[example.source] * (1 if label is None else 2)
    return false, bags, weights


def train(networks, parameters, by_kind, targets, chosen, steps):
    """Lower the loss of the examples that are `chosen`."""
    inputs, false, bags, true = {}, [], [], torch.zeros(len(chosen))
    for kind, rows in by_kind.items():
        kind_false, kind_bags, weights = targets[kind]
        used = chosen[rows.examples] & ((kind_false > 0) | (kind_bags >= 0))
        inputs[kind] = networks[kind].standardised(rows.inputs[used])
        false.append(torch.from_numpy(kind_false[used]))
        bags.append(torch.from_numpy(kind_bags[used]))
        true[list(weights)] = torch.tensor(list(weights.values()), dtype=torch.float32)
    false, bags, true = torch.cat(false), torch.cat(bags), true * torch.from_numpy(chosen)
    in_bag = bags >= 0
    optimiser = torch.optim.Adam(parameters, RATE, weight_decay=DECAY)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, steps)
    for _ in range(steps):
        odds = torch.cat([networks[kind](inputs[kind]) for kind in by_kind])
        # Squared odds are summed, so that the likeliest suspect all but stands for its example.
        summed = torch.zeros(len(true)).index_add(
            0, bags[in_bag], (2 * odds[in_bag].clamp(-20, 20)).exp()
        )
        loss = (false * torch.nn.functional.softplus(odds)).sum()
        loss += (true * torch.nn.functional.softplus(-(summed + 1e-18).log() / 2)).sum()
        optimiser.zero_grad()
        (loss / len(true)).backward()
        optimiser.step()
        schedule.step()


class Network(torch.nn.Module):
    """A logistic model of the features and of one hidden layer, on inputs that it standardises."""

    def __init__(self, inputs, width):
        super().__init__()
        self.mean, self.spread = map(torch.from_numpy, (inputs.mean(0), inputs.std(0) + 0.1))
        self.hidden = torch.nn.Linear(len(self.mean), width)
        self.output = torch.nn.Linear(width + len(self.mean), 1)

    def standardised(self, inputs):
        return (torch.from_numpy(inputs) - self.mean) / self.spread

    def forward(self, standardised):
        return self.output(torch.cat([self.hidden(standardised).relu(), standardised], 1))[:, 0]

    def rows(self, leaning):
        """List the weights of each raw feature, the biases, and the hidden layer's weights.

        In the first two, the last column goes straight to the output.
        """
        of_hidden, of_features = self.output.weight[0].split(
            [len(self.hidden.bias), len(self.mean)]
        )
        weights = torch.vstack([self.hidden.weight, of_features]) / self.spread
        biases = torch.cat([self.hidden.bias, self.output.bias + leaning]) - weights @ self.mean
        return [[round(x, 3) for x in row.tolist()] for row in (*weights.T, biases, of_hidden)]


def fit(all_examples, by_kind):
    """Fit every kind's network, and return the weights by name."""
    torch.manual_seed(0)
    labels = read_labels()
    targets = {kind: targets_of(kind, rows, all_examples, labels) for kind, rows in by_kind.items()}
    networks = torch.nn.ModuleDict(
        {kind: Network(rows.inputs, HIDDEN[kind]) for kind, rows in by_kind.items()}
    )
    is_licensed = np.array([example.source not in UNLICENSED for example in all_examples])
    train(networks, networks.parameters(), by_kind, targets, is_licensed, STEPS)
    outputs = [weights for network in networks.values() for weights in network.output.parameters()]
    train(networks, outputs, by_kind, targets, np.ones_like(is_licensed), LAST_STEPS)
    return {
        f"conflicts, {kind}": dict(
            zip([*rows.names, "bias", "output"], networks[kind].rows(LEANING[kind]), strict=True)
        )
        for kind, rows in by_kind.items()
    }


def draw(all_examples, by_kind, size):
    """Print a blind sheet of real pairs' likeliest unlabelled suspects, and add their rows."""
    labels, ranked = read_labels(), []
    for kind, rows in by_kind.items():
        odds = odds_of(kind, dict(zip(rows.names, rows.inputs.T, strict=True)))
        for row, index in enumerate(rows.examples):
            if all_examples[index].source in REAL and not all_examples[index].characters:
                ranked.append((-odds[row], index, kind, rows.characters[row].tolist()))
    drawn = []
    for _, index, kind, characters in sorted(ranked):
        pair = all_examples[index].pair
        if len(drawn) < size and label_of(labels[pair_key(pair)], characters) is None:
            labels[pair_key(pair)].append((characters, False))
            drawn.append((pair, kind, characters))
    random.Random(0).shuffle(drawn)
    rows = [list(row.values()) for row in linked.read_rows(LABELS)]
    for pair, kind, characters in drawn:
        print_conflict(len(rows), pair, characters)
        rows.append([pair_key(pair), kind, *characters, ""])
    linked.write_rows(
        LABELS, ["pair", "kind", "start_a", "end_a", "start_b", "end_b", "label"], rows
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--draw", type=int, metavar="N")
    arguments = parser.parse_args()
    found = examples(arguments.data)
    by_kind = suspects_of([example.pair for example in found])
    if arguments.draw:
        draw(found, by_kind, arguments.draw)
    else:
        save_weights(fit(found, by_kind))
