"""The examples that bench/fitting/fit_conflicts.py fits on."""

import random
from typing import NamedTuple

from bench import linked, planting
from bench.conflict_data import (
    TextPair,
    aligned_batches,
    close_pairs,
    given_pairs,
    link_texts,
    sites_of,
)
from bench.data import read_records
from bench.fitting.common import cached
from bench.fitting.draw_for_fitting import PLACE
from paraext.conflicts.lexicon import NEGATORS
from paraext.model.sentences import Sentence
from paraext.text.numbers import is_numeral

CONTAINED = "equivalent", "narrower", "broader"
MOST_VERSES, MOST_HARMLESS = 2000, 300
SHORT = 90  # Characters.
# The share of sites at which a way to edit is tried, where that is not all of them.
SHARES = {planting.negation: 0.7, planting.look_alike: 0.5, planting.doubt: 0.15}
LOWERED = {"edinburgh": 1, "bible": 0.5, "copies": 0.3}  # The shares that also come in lower case.
WINDOWS = 0, 1, 3  # Words on each side of a changed one.
JOINTS = ". ", ", and ", ", but ", "; ", ", although ", ", saying "
ANY = "any"


class Example(NamedTuple):
    """A pair from a `source`. It has no conflict, or one of a `kind` in these `characters` of b."""

    pair: TextPair
    source: str
    kind: str | None = None
    characters: tuple[int, int] | None = None


def edited(pairs, sites, source, ways):
    """Yield the pairs with one edit each, by each of the ways that fits there."""
    for pair, site in zip(pairs, sites, strict=True):
        for way in ways:
            edit = site.rng.random() < SHARES.get(way, 1) and planting.draw_edit(way, site)
            spans = pair.spans
            if not edit or (spans and not (spans[2] <= edit.start and edit.end <= spans[3])):
                continue
            if spans:
                spans = *spans[:3], spans[3] + len(edit.text) - (edit.end - edit.start)
            characters = edit.start, edit.start + len(edit.text)
            new = TextPair(pair.a, edit.applied(pair.b), spans)
            kind = planting.CONFLICTING.get(way)
            yield Example(new, source if kind else "harmless", kind, characters)


def with_edits(pairs, source, vocabulary, *, linked_only, ways=tuple(planting.CONFLICTING)):
    """List paraphrases as they are, and with edits."""
    sites = sites_of(pairs, linked_only=linked_only, vocabulary=vocabulary)
    return [*(Example(pair, source) for pair in pairs), *edited(pairs, sites, source, ways)]


def near_copies(pairs, rng):
    """Pair each second text with itself, but for one word that is as its paraphrase has it."""
    for a, b, links, _ in (pair for batch in aligned_batches(pairs) for pair in batch):
        options = [
            (i, j)
            for i, j in links.pairs[links.scores > 0.8].tolist()
            if a.stems[i] not in b.stems and b.stems[j] not in a.stems and a.content[i]
            if (a.words[i] + b.words[j]).islower() and not is_numeral(b.forms[j])
        ]
        if options:
            i, j = rng.choice(options)
            yield TextPair(planting.Edit(*b.spans[j], a.words[i]).applied(b.text), b.text)


def extended(pairs, additions, rng):
    """Give either side of each pair a further clause, as where one article quotes more.

    It is one of the `additions` that shares a word with the pair, if a few draws find one.
    """
    for pair in pairs:
        words = {word for word in pair.a.lower().split() if len(word) > 3}
        drawn = rng.sample(additions, 20)
        addition = max(drawn, key=lambda text: len(words & set(text.lower().split())) > 0)
        sides = [pair.a, pair.b]
        side = rng.randrange(2)
        first, second = rng.sample([sides[side], addition], 2)
        sides[side] = first.rstrip(" .") + rng.choice(JOINTS) + second
        yield TextPair(*sides)


def labelled_phrases(data):
    """List the model-labelled candidates in which one side says all that the other says."""
    stories = linked.stories(data, fitted=True)
    texts = {(story.name, doc.name): doc.sentences for story in stories for doc in story.documents}
    pairs = []
    for row in linked.read_rows(linked.LABELS / "phrases-fitted.csv"):
        if row["label"] in CONTAINED:
            a, b = ([row[f"{key}_{side}"] for key in PLACE] for side in "ab")
            sentences = [texts[row["group"], side[0]][int(side[1])] for side in (a, b)]
            pairs.append(TextPair(*sentences, tuple(map(int, a[2:] + b[2:]))))
    return pairs


def alone(pair):
    """Cut a pair's spans out of their sentences."""
    return TextPair(pair.a[slice(*pair.spans[:2])], pair.b[slice(*pair.spans[2:])])


def related_spans(data):
    """Yield the spans of every second pair of data/relations that are not `other`."""
    for path in sorted((data / "relations").glob("*.jsonl")):
        pairs = linked.read_sentence_pairs(path)[::2]
        for (a, b), record in zip(pairs, read_records(path)[::2], strict=True):
            for span in record["spans"]:
                if span["relation"] in CONTAINED:
                    yield TextPair(a.text, b.text, a.offsets(*span["a"]) + b.offsets(*span["b"]))


def claims(data, rng):
    """Yield every second claim, and of those that differ in one word also the words around it."""
    for name in "one_word", "paws":
        for record in read_records(data / f"claims/{name}.jsonl")[::2]:
            pair, kind = TextPair(record["a"], record["b"]), None if record["same"] else ANY
            yield Example(pair, name, kind)
            if name == "one_word":
                yield Example(_window(pair, rng.choice(WINDOWS)), name, kind)


def _window(pair, width):
    """Cut two texts down to the words that differ, and `width` more on each side."""
    a, b = Sentence(pair.a).words, Sentence(pair.b).words
    shared_start, shared_end = (
        next((k for k, (x, y) in enumerate(zip(*sides, strict=False)) if x != y), 0)
        for sides in ((a, b), (a[::-1], b[::-1]))
    )
    start, trimmed = max(shared_start - width, 0), max(shared_end - width, 0)
    return TextPair(*(" ".join(words[start : len(words) - trimmed]) for words in (a, b)))


def twins(data):
    """Pair each short sentence of the stories and fables with itself."""
    groups = *linked.stories(data, fitted=True), *linked.half(data, "fables", fitted=True)
    texts = {
        text for group in groups for document in group.documents for text in document.sentences
    }
    return [TextPair(text, text) for text in sorted(texts) if len(text) < SHORT]


def harmless_edits(data):
    """List short sentences beside themselves, with an edit that changes nothing."""
    pairs = twins(data)
    found = edited(pairs, sites_of(pairs, linked_only=False), "", planting.HARMLESS)
    return random.Random(0).sample([example.pair for example in found], MOST_HARMLESS)


def real_pairs(data):
    """Read the real pairs that may be fitted on, by source."""
    rng = random.Random(0)
    return {
        "edinburgh": given_pairs(data, "edinburgh", slice(0, None, 2)),
        "mtref": given_pairs(data, "mtref-train", slice(None)),
        "bible": rng.sample(link_texts(linked.half(data, "bible", fitted=True)), MOST_VERSES),
        "stories": link_texts(
            [*linked.stories(data, fitted=True), *linked.half(data, "fables", fitted=True)]
        ),
        "outlets": link_texts(linked.half(data, "outlets", fitted=True), min_score=0.2),
    }


def examples(data):
    """List all the examples. Some come again in lower case, as some corpora are."""
    found = cached("conflict-examples", data, lambda: _cased_examples(data))
    rng = random.Random(0)
    return found + [
        example._replace(pair=TextPair(example.pair.a.lower(), example.pair.b.lower()))
        for example in found
        if example.kind in (None, "name") and not example.pair.spans
        if rng.random() < LOWERED.get(example.source, 0)
    ]


def _cased_examples(data):
    rng = random.Random(0)
    real = real_pairs(data)
    claimed = list(claims(data, rng))
    wikipedia = [example.pair for example in claimed if example[1:3] == ("paws", None)]
    prose = real["edinburgh"] + wikipedia + close_pairs(real["stories"]) + real["bible"][::4]
    vocabulary = sites_of(prose + real["stories"], linked_only=True)[0].vocabulary
    every_way = *planting.CONFLICTING, *planting.HARMLESS

    found = claimed + [Example(pair, "relations") for pair in related_spans(data)]
    for source in "edinburgh", "mtref":
        found += with_edits(real[source], source, vocabulary, linked_only=False, ways=every_way)
    found += with_edits(real["bible"], "bible", vocabulary, linked_only=True)
    for source in "stories", "outlets":
        close = close_pairs(real[source])
        found += with_edits(close, source, vocabulary, linked_only=True)
        found += [Example(pair, source) for pair in sorted(set(real[source]) - set(close))]
    copies = list(near_copies(prose + real["bible"], rng)) + wikipedia[::2]
    found += with_edits(copies, "copies", vocabulary, linked_only=True, ways=every_way)
    clauses = [text for pair in prose + real["stories"] for text in pair[:2] if len(text) < 110]
    negated = [text for text in clauses if not NEGATORS.isdisjoint(Sentence(text).forms)]
    shorter = real["edinburgh"] * 2 + copies[::2]
    longer = list(extended(shorter, negated * 6 + clauses, rng))
    found += [Example(pair, "extended") for pair in extended(shorter, negated * 12 + clauses, rng)]
    found += with_edits(longer, "extended", vocabulary, linked_only=True)
    found += with_edits(twins(data), "twins", vocabulary, linked_only=False, ways=every_way)
    phrases = labelled_phrases(data)
    phrases += map(alone, phrases[::2])
    return found + with_edits(phrases, "phrases", vocabulary, linked_only=True, ways=every_way)
