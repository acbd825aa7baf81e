"""From a batch of parallel lines to its labelled phrase pairs. This is what the workers do."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

import numpy as np

from paraext import _phrases
from paraext.base.arrays import Ids, Ints, ranges, starts_of
from paraext.base.errors import InputError
from paraext.model.sentences import Sentence
from paraext.pivot.building.bitexts import Line, Links
from paraext.pivot.building.checkpoints import saving
from paraext.pivot.building.slot_rules import Seen, keyed
from paraext.pivot.options import BuildOptions
from paraext.pivot.phrases import span_hashes, usable_spans
from paraext.pivot.syntax.constituency import Node
from paraext.pivot.syntax.labels import labels_of
from paraext.pivot.syntax.parsers import tree_parser
from paraext.pivot.syntax.patterns import patterns_of, translated
from paraext.text.tokens import fold, tokenise
from paraext.words.bitext import Numbering, parallel_lines
from paraext.words.hmm import WordModel
from paraext.words.training import LONGEST, train

NO_LABEL = "X"
Words = list[str]


class Mined(NamedTuple):
    """`spans` has each English phrase's hash, its start among all the words, and its length.

    `pairs` has for each corpus rows of an English hash, a foreign hash and an index in `labels`.
    `rules` has its patterns with slots, if they were asked for.
    """

    english: list[Words]
    spans: Ints
    labels: list[str]
    pairs: list[Ints]
    counts: list[Counter[str]]
    rules: list[Seen]


def train_model(encoding: str, paths: tuple[Path, Path, Path]) -> None:
    """On the first two files, into the third, unless that holds a model."""
    try:
        WordModel.load(paths[2])
    except InputError:
        lines = parallel_lines(paths[:2], encoding)
        with saving(paths[2]) as draft:
            train((tokenise(a), tokenise(b)) for a, b in lines).save(draft)


_model = lru_cache(maxsize=32)(WordModel.load)


def mine(options: BuildOptions, models: list[Path], lines: list[Line]) -> Mined:
    """There is a word model for each corpus, unless the lines bring their links."""
    split = tokenise if models else str.split
    english = [
        line.tree.words if line.tree and line.tree.words else split(line.english) for line in lines
    ]
    lengths = list(map(len, english))
    english = [words if len(words) <= LONGEST else [] for words in english]
    starts, forms = starts_of(list(map(len, english))), list(map(fold, chain(*english)))
    hashes, usable = span_hashes(forms, options.max_length), usable_spans(forms, options.max_length)
    spans, foreign_hashes, counts, linked = [], [], [], []
    for corpus in range(len(lines[0].foreign)):
        foreign = [split(line.foreign[corpus]) for line in lines]
        states = [_state(n, len(words)) for n, words in zip(lengths, foreign, strict=True)]
        foreign = [w if state == "used" else [] for w, state in zip(foreign, states, strict=True)]
        if models:
            links = _aligned(_model(models[corpus]), english, foreign, options.symmetrisation)
        else:
            given = zip(lines, foreign, strict=True)
            links = _laid_out([line.links[corpus] if words else [] for line, words in given])
        found = _phrases.extract(
            *links, starts, starts_of(list(map(len, foreign))), options.max_length
        )
        found = found[usable[found[:, 1] - found[:, 0] - 1, found[:, 0]]]
        theirs = span_hashes(list(map(fold, chain(*foreign))), options.max_length)
        foreign_hashes.append(theirs[found[:, 3] - found[:, 2] - 1, found[:, 2]])
        spans.append(
            found[:, 0].astype(np.int64) * options.max_length + found[:, 1] - found[:, 0] - 1
        )
        counts.append(Counter(states))
        linked.append((foreign, *links))

    distinct = np.unique(np.concatenate(spans))
    first, extra = np.divmod(distinct, options.max_length)
    owners = np.searchsorted(starts, first, "right") - 1
    needed = [] if options.labels == "none" else np.unique(owners).tolist()
    trees = _trees(options, lines, english, needed)
    names, label_starts, labels = _labelled(
        options, trees, owners, first - starts[owners], extra + 1
    )
    pairs = []
    for own, theirs in zip(spans, foreign_hashes, strict=True):
        index = np.searchsorted(distinct, own)
        sizes = np.diff(label_starts)[index]
        within = ranges(label_starts[index], sizes)
        ours = hashes[extra, first][index]
        pairs.append(np.stack([np.repeat(ours, sizes), np.repeat(theirs, sizes), labels[within]]))
    places = np.stack([hashes[extra, first], first, extra + 1])
    rules = _rules(trees, english, linked) if options.slots else []
    return Mined(english, places, names, pairs, counts, rules)


def _rules(
    trees: dict[int, Node], english: list[Words], linked: list[tuple[list[Words], Ints, Ints]]
) -> list[Seen]:
    found: list[list[tuple[str, str, bool]]] = [[] for _ in linked]
    for line, top in trees.items():
        patterns = patterns_of(top, list(map(fold, english[line])))
        for seen, (foreign, links, starts) in zip(found, linked, strict=True):
            own, forms = links[starts[line] : starts[line + 1]], list(map(fold, foreign[line]))
            seen += (
                (
                    keyed(one.whole.label, one.text),
                    keyed(one.whole.label, one.translation),
                    one.crossed,
                )
                for one in translated(patterns, own.tolist(), forms)
            )
    return list(map(Seen.of, found))


def _state(*lengths: int) -> str:
    return "empty" if not min(lengths) else "overlong" if max(lengths) > LONGEST else "used"


def _aligned(
    model: WordModel, english: list[Words], foreign: list[Words], symmetrisation: str
) -> tuple[Ints, Ints]:
    bitext = Numbering(model.vocabulary).bitext(zip(english, foreign, strict=True))
    links, _, starts, _, _ = model.decode(bitext, symmetrisation)
    return np.ascontiguousarray(links), starts


def _laid_out(links: list[Links]) -> tuple[Ints, Ints]:
    return np.array(list(chain(*links)), np.int64).reshape(-1, 2), starts_of(list(map(len, links)))


def _labelled(
    options: BuildOptions, trees: dict[int, Node], owners: Ints, first: Ints, lengths: Ints
) -> tuple[list[str], Ints, Ids]:
    """The distinct labels, and the spans' indices in them laid end to end, after their starts."""
    if options.labels == "none":
        return [NO_LABEL], np.arange(len(first) + 1), np.zeros(len(first), np.int32)
    spans = zip(owners.tolist(), first.tolist(), lengths.tolist(), strict=True)
    complex_too = options.labels == "complex"
    found = [labels_of(trees[k], i, i + n, complex_too=complex_too) for k, i, n in spans]
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    labels = np.fromiter(map(numbers.__getitem__, chain.from_iterable(found)), np.int32)
    return list(numbers), starts_of(list(map(len, found))), labels


def _trees(
    options: BuildOptions, lines: list[Line], english: list[Words], needed: Sequence[int]
) -> dict[int, Node]:
    trees = {k: tree.top for k in needed if (tree := lines[k].tree)}
    if bare := {lines[k].english: english[k] for k in needed if k not in trees}:
        parser = tree_parser(options.parser, options.stanza_models)
        parsed = dict(zip(bare, parser([Sentence(*own) for own in bare.items()]), strict=True))
        trees = {k: parsed[lines[k].english] for k in needed}
    return trees
