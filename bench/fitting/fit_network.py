"""Distil the built-in network from spaCy's English models and MiniLM.

    python -m bench.fitting.fit_network DATA [--write]

It needs en_core_web_sm and en_core_web_trf. The first round reads all the text as the quick
teacher parses it, the second the modern prose alone, and the third part of that as the best
teacher parses it.
"""

import argparse
import json
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from bench.fitting import network_teachers as teachers
from bench.fitting import network_texts as texts
from bench.fitting.common import cached
from bench.fitting.lemma_rules import lemma_rules
from bench.fitting.network_model import INPUT, Network
from bench.fitting.training import Optimiser, export, quantise
from paraext.base.arrays import starts_of, unit_rows
from paraext.network.reading import GRAPH, TABLES
from paraext.network.vocabulary import Vocabulary, spelling_features
from paraext.trees import RELATIONS

FEATURES = {"word": 7000, "suffix": 1800, "shape": 20}  # The commonest of each kind are kept.
RELATION_NAMES = sorted(RELATIONS - {"root"})
BATCH = 1500  # Words.
VECTOR_WEIGHT = 6.0  # Against 1 for each of the tag, the head and the relation.
LOWER_CASE, UNKNOWN_WORD = 0.04, 0.06  # The shares of sentences and of words that are so shown.
STEPS = 3.5  # Of an embedding table's integers, in one standard deviation.
IGNORED = -100


class Round(NamedTuple):
    epochs: int
    rate: float
    dropout: float


FIRST_ROUND = Round(2, 4e-3, 0.05)
SECOND_ROUND = Round(3, 2e-3, 0.1)
THIRD_ROUND = Round(6, 1.2e-3, 0.15)
MODERN_REPEATS = 2  # In each epoch of the first round.
BEST_SENTENCES = 6000  # Of the modern prose, which the best teacher parses beside the news.


def quantised(table):
    """Round a table to few enough integers that it compresses to half a byte for each."""
    step = table.std() / STEPS
    return np.clip(np.round(table / step), -127, 127).astype(np.int8), np.float32(step)


def common_spellings(words):
    counts = Counter()
    for word, count in Counter(words).items():
        counts.update(dict.fromkeys(spelling_features(word), count))
    ranked = [feature for feature, _ in counts.most_common()]
    return [
        feature
        for kind, most in FEATURES.items()
        for feature in [name for name in ranked if name.startswith(kind)][:most]
    ]


def summed(table, rows_of_words):
    return unit_rows(np.array([table[rows].sum(0, np.float32) for rows in rows_of_words]))


def piece_table(states, rows_of_types, types, vectors):
    """Map the lone pieces' states, by least squares, to their words' mean vectors in context."""
    counts = np.bincount(types, vectors.any(1), minlength=len(rows_of_types))
    means = torch.zeros(len(counts), vectors.shape[1])
    for part, rows in zip(np.array_split(types, 50), np.array_split(vectors, 50), strict=True):
        means.index_add_(0, torch.from_numpy(part), torch.from_numpy(rows).float())
    states = unit_rows(states - states.mean(0))
    importance = np.sqrt(counts / (counts + 5.0))[:, None]
    given, wanted = summed(states, rows_of_types), unit_rows(means.numpy())
    mapping = np.linalg.lstsq(given * importance, wanted * importance, rcond=1e-3)[0]
    return quantised(unit_rows(states @ mapping))[0]


def as_tree(parse):
    """Hang a teacher's later roots from its first. A root is its own head here."""
    root = parse.heads.index(-1)
    heads = [root if head < 0 else head for head in parse.heads]
    names = ["parataxis" if name == "root" else name for name in parse.relations]
    relations = list(map(RELATION_NAMES.index, names))
    relations[root] = IGNORED
    return heads, relations


class Corpus:
    """The network's inputs for all the words, and the teachers' vectors, end to end."""

    def __init__(self, fiction, modern):
        sentences = fiction + modern
        words = [word for sentence in sentences for word in sentence.words]
        self.starts = starts_of([len(sentence.words) for sentence in sentences])
        self.vectors = teachers.word_vectors(fiction, modern)
        distinct = list(dict.fromkeys([*words, *map(str.lower, words)]))
        numbers = {word: number for number, word in enumerate(distinct)}
        self.types = np.array([numbers[word] for word in words])
        self.lowered = np.array([numbers[word.lower()] for word in distinct])

        self.pieces, states = teachers.lone_pieces()
        self.spellings = common_spellings(words + 4 * words[self.starts[len(fiction)] :])
        rows_of_types = list(map(Vocabulary(self.pieces, []).piece_rows, distinct))
        self.piece_table = piece_table(states, rows_of_types, self.types, self.vectors)
        self.static = summed(self.piece_table, rows_of_types)
        rows = {feature: row for row, feature in enumerate(self.spellings)}
        self.spelling_rows = np.array(
            [[rows.get(name, len(rows)) for name in spelling_features(word)] for word in distinct]
        )

    def batches(self, chosen, rng):
        """Deal the chosen sentences into batches of one length, as places of words × sentences."""
        by_length, batches = defaultdict(list), []
        for index in rng.permutation(chosen):
            by_length[self.starts[index + 1] - self.starts[index]].append(self.starts[index])
        for length, starts in by_length.items():
            parts = np.array_split(starts, -(-len(starts) * length // BATCH))
            batches += [np.arange(length)[:, None] + part for part in parts]
        return [batches[index] for index in rng.permutation(len(batches))]

    def inputs(self, places, rng):
        types = self.types[places]
        types = np.where(rng.random(places.shape[1]) < LOWER_CASE, self.lowered[types], types)
        rows = self.spelling_rows[types]
        rows[rng.random(places.shape) < UNKNOWN_WORD, 0] = len(self.spellings)
        return torch.from_numpy(self.static[types]), torch.from_numpy(rows)


def targets_of(parses, tags):
    """Each word's tag, head and relation as numbers: 3 × words."""
    numbers, rows = {tag: number for number, tag in enumerate(tags)}, []
    for parse in parses:
        tagged = [numbers.get(tag, IGNORED) for tag in zip(parse.pos, parse.tags, strict=True)]
        rows += zip(tagged, *as_tree(parse), strict=True)
    return np.array(rows).T


def losses(network, corpus, targets, places, rng):
    """The losses of the vectors, the tags, the heads and the relations."""
    static, rows = corpus.inputs(places, rng)
    vectors, tag_scores, arcs, *roles = network(static, network.spellings(rows).sum(2))
    tags, heads, relations = torch.from_numpy(targets[:, places])
    wanted = torch.from_numpy(corpus.vectors[places]).float()
    choices = (tag_scores, arcs.transpose(0, 1), network.relations(*roles, heads))
    entropies = [
        functional.cross_entropy(scores.flatten(0, 1), right.flatten(), reduction="sum")
        for scores, right in zip(choices, (tags, heads, relations), strict=True)
    ]
    distance = (wanted.any(2) * (1 - functional.cosine_similarity(vectors, wanted, 2))).sum()
    return torch.stack([distance, *entropies])


def train(network, corpus, targets, chosen, schedule):
    rng, network.dropout = np.random.default_rng(0), schedule.dropout
    optimiser = Optimiser(network.train(), network.matrices(), schedule.rate, decay=0.02)
    weights = torch.tensor([VECTOR_WEIGHT, 1, 1, 1]) / BATCH
    for epoch in range(schedule.epochs):
        batches, totals = corpus.batches(chosen, rng), 0
        for number, places in enumerate(batches):
            batch_losses = losses(network, corpus, targets, places, rng)
            optimiser.step(
                batch_losses @ weights, (epoch + number / len(batches)) / schedule.epochs
            )
            totals += batch_losses.detach().numpy()
        print(f"epoch {epoch}: {totals / sum(places.size for places in batches)}", flush=True)


class Exported(torch.nn.Module):
    def __init__(self, network):
        super().__init__()
        self.network = network

    def forward(self, static, spelling, lengths):
        vectors, tags, *rest = self.network(static, spelling, lengths)
        return vectors, tags.argmax(2), *rest


def write(network, corpus, tags, lemmas):
    axes = "words", "sentences"
    inputs = {
        "static": (torch.ones(3, 2, teachers.WIDTH), axes),
        "spelling": (torch.ones(3, 2, INPUT), axes),
        "lengths": (torch.tensor([3, 2]), axes[1:]),
    }
    export(Exported(network), inputs, ["vectors", "tags", "arcs", "dependent", "head"], GRAPH)
    quantise(GRAPH)
    names = {"pieces": corpus.pieces, "spellings": corpus.spellings, "tags": tags}
    names |= {"relations": RELATION_NAMES, "lemmas": lemmas}
    spellings, step = quantised(network.spellings.weight.detach().numpy()[:-1])
    np.savez_compressed(
        TABLES,
        names=np.frombuffer(json.dumps(names).encode(), np.uint8),
        pieces=corpus.piece_table,
        spellings=spellings,
        spelling_step=step,
        relations=network.relation.weight.detach().numpy().T,
    )


def blocks_for_best_teacher(data, modern):
    """Choose a sample of the modern prose, and the rest of the news, as blocks of indices."""
    sample = np.random.default_rng(0).permutation(len(modern))[:BEST_SENTENCES]
    news = {sentence.text for sentence in texts.distinct_sentences(texts.news(data))}
    indices = {index for index, sentence in enumerate(modern) if sentence.text in news}
    return [*np.split(sample, BEST_SENTENCES // 1000), sorted(indices - set(sample.tolist()))]


def distil(data):
    """Return the trained network, with its corpus, its tags and its rules for lemmas."""
    fiction, modern = texts.fiction(data), texts.modern_prose(data)
    quick = [
        parse
        for part in (fiction, modern)
        for parse in teachers.parses(teachers.QUICK_PARSER, part)
    ]
    counts = Counter(tag for parse in quick for tag in zip(parse.pos, parse.tags, strict=True))
    tags = sorted(tag for tag, count in counts.items() if count >= 30)
    corpus, modern_part = Corpus(fiction, modern), np.arange(len(fiction), len(quick))
    torch.manual_seed(0)
    network = Network(teachers.WIDTH, len(corpus.spellings), len(tags), len(RELATION_NAMES))

    def first_round():
        chosen = np.concatenate([np.arange(len(fiction)), *[modern_part] * MODERN_REPEATS])
        train(network, corpus, targets_of(quick, tags), chosen, FIRST_ROUND)
        return network.state_dict()

    recipe = teachers.words_of(fiction + modern), FIRST_ROUND, FEATURES, network
    network.load_state_dict(cached("first-round", recipe, first_round))
    train(network, corpus, targets_of(quick, tags), modern_part, SECOND_ROUND)
    best, taught = list(quick), []
    for block in blocks_for_best_teacher(data, modern):
        taught += [len(fiction) + index for index in block]
        parses = teachers.parses(teachers.BEST_PARSER, [modern[index] for index in block])
        for index, parse in zip(block, parses, strict=True):
            best[len(fiction) + index] = parse
    train(network, corpus, targets_of(best, tags), np.array(taught), THIRD_ROUND)
    return network, corpus, tags, lemma_rules(fiction + modern, best)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    distilled = distil(arguments.data)
    if arguments.write:
        write(*distilled)
