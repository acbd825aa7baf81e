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
from paraext.model.results import NO_LABEL
from paraext.model.sentences import Sentence
from paraext.pivot.building.bitexts import Line, Links
from paraext.pivot.building.checkpoints import saving
from paraext.pivot.building.slot_rules import Occurrence, PatternRows, pattern_key
from paraext.pivot.options import BuildOptions
from paraext.pivot.phrases import span_hashes, usable_spans
from paraext.pivot.syntax.constituency import Node
from paraext.pivot.syntax.labels import labels_of
from paraext.pivot.syntax.parsers import tree_parser
from paraext.pivot.syntax.patterns import patterns_of, translate_patterns
from paraext.text.tokens import fold_all, tokenise
from paraext.words.bitext import parallel_lines
from paraext.words.hmm import WordModel
from paraext.words.training import LONGEST, train

Words = list[str]


class BatchPhrases(NamedTuple):
    """What a batch of lines gives. The last three fields have an item for each corpus.

    `spans`, of shape (3, phrases), has each English phrase's hash, its start among all the words,
    and its length. `pairs`, each of shape (3, pairs), have an English hash, a foreign hash and an
    index in `labels`. `patterns` is empty unless slots were asked for.
    """

    english: list[Words]
    spans: Ints
    labels: list[str]
    pairs: list[Ints]
    line_counts: list[Counter[str]]
    patterns: list[PatternRows]


class WordModelFiles(NamedTuple):
    """A corpus, and the checkpoint for its word model."""

    english: Path
    foreign: Path
    model: Path


class _Alignment(NamedTuple):
    """One corpus's foreign lines, and their word links laid end to end, of shape (links, 2)."""

    foreign: list[Words]
    links: Ints
    link_starts: Ints


def train_word_model(encoding: str, files: WordModelFiles) -> None:
    """Train and save a corpus's word model, unless its checkpoint holds one."""
    try:
        WordModel.load(files.model)
    except InputError:
        lines = parallel_lines((files.english, files.foreign), encoding)
        with saving(files.model) as draft:
            train((tokenise(a), tokenise(b)) for a, b in lines).save(draft)


_load_word_model = lru_cache(maxsize=32)(WordModel.load)


def extract_phrase_pairs(
    options: BuildOptions, models: list[Path], lines: list[Line]
) -> BatchPhrases:
    """Link the lines' words, extract the phrase pairs, and label their English sides.

    There is a word model for each corpus, unless the lines bring their links.
    """
    longest = options.max_length
    split = tokenise if models else str.split
    english = [
        line.tree.words if line.tree and line.tree.words else split(line.english) for line in lines
    ]
    line_lengths = list(map(len, english))
    english = [words if len(words) <= LONGEST else [] for words in english]
    line_starts = starts_of(list(map(len, english)))
    forms = list(chain(*map(fold_all, english)))
    usable = usable_spans(forms, longest)

    # An English span's code is start × longest + length - 1.
    span_codes, foreign_hashes, line_counts, alignments = [], [], [], []
    for corpus in range(len(lines[0].foreign)):
        foreign = [split(line.foreign[corpus]) for line in lines]
        states = list(map(_line_state, line_lengths, map(len, foreign)))
        foreign = [
            words if state == "used" else [] for words, state in zip(foreign, states, strict=True)
        ]
        if models:
            model = _load_word_model(models[corpus])
            alignment = _align_words(model, english, foreign, options.symmetrisation)
        else:
            alignment = _lay_out_links([line.links[corpus] for line in lines], foreign)
        codes, hashes = _consistent_pairs(alignment, line_starts, usable, longest)
        span_codes.append(codes)
        foreign_hashes.append(hashes)
        line_counts.append(Counter(states))
        alignments.append(alignment)

    # Each English span is labelled once, for all corpora.
    distinct_codes = np.unique(np.concatenate(span_codes))
    starts = distinct_codes // longest
    lengths = distinct_codes % longest + 1
    english_hashes = span_hashes(forms, longest)[lengths - 1, starts]
    span_lines = np.searchsorted(line_starts, starts, "right") - 1
    needed = [] if options.labels == "none" else np.unique(span_lines).tolist()
    trees = _trees(options, lines, english, needed)
    label_names, label_starts, label_ids = _label_spans(
        options, trees, span_lines, starts - line_starts[span_lines], lengths
    )

    # A phrase pair counts once under each of its labels.
    pairs = []
    for codes, hashes in zip(span_codes, foreign_hashes, strict=True):
        index = np.searchsorted(distinct_codes, codes)
        sizes = np.diff(label_starts)[index]
        labels = label_ids[ranges(label_starts[index], sizes)]
        pairs.append(np.stack([english_hashes[index].repeat(sizes), hashes.repeat(sizes), labels]))
    spans = np.stack([english_hashes, starts, lengths])
    patterns = _pattern_rows(trees, english, alignments) if options.slots else []
    return BatchPhrases(english, spans, label_names, pairs, line_counts, patterns)


def _line_state(*lengths: int) -> str:
    if not min(lengths):
        return "empty"
    return "overlong" if max(lengths) > LONGEST else "used"


def _align_words(
    model: WordModel, english: list[Words], foreign: list[Words], symmetrisation: str
) -> _Alignment:
    bitext = model.numbering().bitext(zip(english, foreign, strict=True))
    links, _, link_starts, _, _ = model.decode(bitext, symmetrisation)
    return _Alignment(foreign, np.ascontiguousarray(links), link_starts)


def _lay_out_links(line_links: list[Links], foreign: list[Words]) -> _Alignment:
    """Join the links that came with the lines, but for those of skipped lines."""
    used = [links if words else [] for links, words in zip(line_links, foreign, strict=True)]
    joined = np.array(list(chain(*used)), np.int64).reshape(-1, 2)
    return _Alignment(foreign, joined, starts_of(list(map(len, used))))


def _consistent_pairs(
    alignment: _Alignment, line_starts: Ints, usable: np.ndarray, longest: int
) -> tuple[Ints, Ints]:
    """Find the phrase pairs that agree with the links: their English codes and foreign hashes."""
    foreign, links, link_starts = alignment
    foreign_starts = starts_of(list(map(len, foreign)))
    pairs = _phrases.extract(links, link_starts, line_starts, foreign_starts, longest)
    pairs = pairs[usable[pairs[:, 1] - pairs[:, 0] - 1, pairs[:, 0]]]
    start, end, foreign_start, foreign_end = pairs.T
    hashes = span_hashes(list(chain(*map(fold_all, foreign))), longest)
    codes = start.astype(np.int64) * longest + end - start - 1
    return codes, hashes[foreign_end - foreign_start - 1, foreign_start]


def _trees(
    options: BuildOptions, lines: list[Line], english: list[Words], needed: Sequence[int]
) -> dict[int, Node]:
    """Return the trees of the `needed` lines, parsing those that came without one."""
    trees = {k: tree.top for k in needed if (tree := lines[k].tree)}
    unparsed = {lines[k].english: english[k] for k in needed if k not in trees}
    if unparsed:
        parser = tree_parser(options.parser, options.stanza_models)
        sentences = [Sentence(text, words) for text, words in unparsed.items()]
        by_text = dict(zip(unparsed, parser(sentences), strict=True))
        trees = {k: by_text[lines[k].english] for k in needed}
    return trees


def _label_spans(
    options: BuildOptions, trees: dict[int, Node], span_lines: Ints, starts: Ints, lengths: Ints
) -> tuple[list[str], Ints, Ids]:
    """Return the distinct labels, where each span's ids begin, and those ids laid end to end."""
    if options.labels == "none":
        return [NO_LABEL], np.arange(len(starts) + 1), np.zeros(len(starts), np.int32)
    spans = zip(span_lines.tolist(), starts.tolist(), lengths.tolist(), strict=True)
    complex_too = options.labels == "complex"
    labels = [
        labels_of(trees[line], start, start + length, complex_too=complex_too)
        for line, start, length in spans
    ]
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    ids = np.fromiter(map(numbers.__getitem__, chain.from_iterable(labels)), np.int32)
    return list(numbers), starts_of(list(map(len, labels))), ids


def _pattern_rows(
    trees: dict[int, Node], english: list[Words], alignments: list[_Alignment]
) -> list[PatternRows]:
    """Pair the lines' patterns with their translations, for each corpus."""
    by_corpus: list[list[Occurrence]] = [[] for _ in alignments]
    for line, top in trees.items():
        patterns = patterns_of(top, fold_all(english[line]))
        for occurrences, (foreign, links, starts) in zip(by_corpus, alignments, strict=True):
            line_links = links[starts[line] : starts[line + 1]].tolist()
            for pair in translate_patterns(patterns, line_links, fold_all(foreign[line])):
                key = pattern_key(pair.whole.label, pair.text)
                pivot = pattern_key(pair.whole.label, pair.translation)
                occurrences.append((key, pivot, pair.crossed))
    return list(map(PatternRows.of, by_corpus))
