"""The pairs of spans on which the default judge is distilled.

    python -m bench.judge_pairs DATA

Some are as the pipeline finds them in plot summaries, fables, translations and news. The others
have a word changed for a near one, dropped or negated, since real candidates seldom show that
a horse is no mule. Only sets with a licence are used, and of them only the part for fitting.

spaCy and MiniLM find them, so that the teachers' answers outlast a change of the built-in network.
"""

import argparse
import random
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from bench import judge_pair_file, linked
from bench.data import records
from paraext import _constituents, read_corpus
from paraext.encoders.hub import DEFAULT_ENCODER
from paraext.encoders.static import StaticEncoder
from paraext.fragments.candidates import TRIVIAL, candidates
from paraext.fragments.syntax_table import syntax_table
from paraext.meaning import Question
from paraext.model.batches import Batch
from paraext.model.sentences import Sentence
from paraext.parsing.spacy_parser import english_model
from paraext.words.aligned import AlignedPairs

EDITED_CANDIDATES, EDITED_COPIES = 130_000, 280_000
NEIGHBOURS, AROUND = 20, 5
rng = random.Random(0)


def real_pairs(data):
    """Each with the most candidates to take from it."""
    plan = linked.plan_for(min_score=0.1, parser="spacy", aligner="vec", judge="links")
    recaps = [*linked.stories(data, fitted=True), *linked.half(data, "fables", fitted=True)]
    for _, pairs, _ in linked.of_groups(plan, recaps):
        yield from ((pair, 30) for pair in pairs)
    columns = [(data / f"pivot/nt.{own}").read_text().splitlines() for own in ("en", "en2", "en3")]
    verses = [own for own in zip(*columns, strict=True) if all(own) and len(own[0]) < 200]
    verses = [tuple(map(Sentence, rng.sample(own, 2))) for own in rng.sample(verses, 3500)]
    yield from ((pair, 12) for pair in linked.of_pairs(plan, verses)[0])
    news = linked.pairs_in(data / "words/edinburgh.jsonl")[::2]
    yield from ((pair, 50) for pair in linked.of_pairs(plan, news)[0])


def real_questions(pair, most):
    """Candidates, and beside them single words and the whole sentences."""
    found = candidates(AlignedPairs([pair]), keep_trivial=True)
    classed = zip(found.questions.listed(), found.triviality, strict=True)
    asked = [question for question, kind in classed if kind != TRIVIAL or rng.random() < 0.2]
    a, b = pair.a, pair.b
    words = [
        Question(a, (i, i + 1), b, (j, j + 1))
        for i, j in np.argwhere(pair.chances > 0.15).tolist()
        if a.content[i] and b.content[j] and (a.forms[i] != b.forms[j] or rng.random() < 0.1)
    ]
    return rng.sample(asked, min(most, len(asked))), [*words[:3], whole(a, b)]


def whole(a, b):
    return Question(a, (0, len(a.words)), b, (0, len(b.words)))


def phrase_spans(sentence):
    phrases, _ = _constituents.phrases(syntax_table([sentence]), np.array([0, len(sentence.words)]))
    return map(tuple, phrases[:, :2].tolist())


def plain_sentences(data):
    texts = (data / "pivot/ntrex.en").read_text().splitlines()
    sentences = list(map(Sentence, filter(None, texts)))
    for group in read_corpus(data / "trees/ewt-train.conllu"):
        sentences += [Sentence(text) for own in group.documents for text in own.sentences]
    for name in "litbank", "gum":
        for record in records(data / f"coref/{name}-train.jsonl"):
            sentences += [Sentence(" ".join(own), own) for own in record["sentences"]]
    sentences = [own for own in sentences if 4 <= len(own.words) <= 50]
    return list(map(Sentence.with_parse, sentences, english_model()(sentences)))


class Editor:
    """A word's neighbours are the words of its tag that the static table puts nearest."""

    def __init__(self, sentences):
        seen = Counter(
            (tag, word if tag.startswith("NNP") else word.lower())
            for own in sentences
            for tag, word in zip(own.parse.tags, own.words, strict=True)
            if word.isalnum()
        )
        self.counts, self.near, by_tag = seen, {}, defaultdict(list)
        for tag, word in seen:
            by_tag[tag].append(word)
        encoder = StaticEncoder(DEFAULT_ENCODER)
        for tag, words in by_tag.items():
            vectors = encoder.encode(Batch.of(list(map(Sentence, words))), words=False).sentences
            usable = np.log1p([seen[tag, word] for word in words]) * 0.015
            for word, cosines in zip(words, vectors @ vectors.T + usable, strict=True):
                nearest = (words[k] for k in np.argsort(-cosines)[: NEIGHBOURS + 1])
                self.near[tag, word] = [own for own in nearest if own.lower() != word.lower()]

    def key(self, sentence, word):
        tag, text = sentence.parse.tags[word], sentence.words[word]
        return tag, text if tag.startswith("NNP") else text.lower()

    def weight(self, sentence, word):
        """Rare words are changed more often than they occur."""
        key = self.key(sentence, word)
        return self.counts[key] ** -0.4 if self.near.get(key) else 1e-9

    def edit(self, sentence, span):
        """What stands in the place of some words of the span."""
        inside, parse, kind = range(*span), sentence.parse, rng.random()
        optional = ("amod", "advmod", "compound", "nummod", "neg", "prep")
        if kind < 0.12 and (heads := [k for k in inside if parse.relations[k] in optional]):
            mask = parse.subtrees[rng.choice(heads)]
            dropped = {k: [] for k in inside if mask >> k & 1}
            return dropped if len(dropped) < len(inside) else {}
        if kind < 0.16 and (verbs := [k for k in inside if parse.pos[k] in ("VERB", "AUX")]):
            word = sentence.words[verb := rng.choice(verbs)]
            return {verb: [word, "not"] if parse.pos[verb] == "AUX" else ["never", word]}
        if kind < 0.19 and len(nouns := [k for k in inside if parse.tags[k][:2] == "NN"]) > 1:
            i, j = rng.sample(nouns, 2)
            return {i: [sentence.words[j]], j: [sentence.words[i]]}
        (word,) = rng.choices(inside, [self.weight(sentence, k) for k in inside])
        near = self.near.get(self.key(sentence, word)) or [sentence.words[word]]
        return {word: rng.choices(near, [1 / (k + 2) for k in range(len(near))])}


def excerpt(sentence, span, edits):
    """The span with its edits and some words around it, as a sentence and a span of that."""
    first = max(span[0] - rng.randint(0, AROUND), 0)
    last = min(span[1] + rng.randint(0, AROUND), len(sentence.words))
    text, words, places = "", [], {}
    for k in range(first, last):
        places[k], new = len(words), edits.get(k, [sentence.words[k]])
        text += " " * bool(new and (sentence.spaced[k] or k in edits)) + " ".join(new)
        words += new
    places[last], made = len(words), Sentence(text.strip(), words)
    for k in sentence.replaced:
        if first <= k < last and k not in edits:
            made = made.with_name(places[k], "", sentence.forms[k])
    return made, (places[span[0]], places[span[1]])


def edited(data, real):
    plain = plain_sentences(data)
    editor = Editor([*plain, *{own.b: None for own in real}])
    for a, x, b, y in rng.choices(real, k=EDITED_CANDIDATES):
        yield Question(a, x, *excerpt(b, y, editor.edit(b, y)))
    spans = [(s, (i, j)) for s in plain for i, j in phrase_spans(s) if j - i <= 10]
    spans += [(b, y) for _, _, b, y in real[::3] if y[1] - y[0] <= 10]
    spans += [(own, (k, k + 1)) for own in plain for k in np.flatnonzero(own.content)[::5].tolist()]
    for sentence, span in rng.choices(spans, k=EDITED_COPIES):
        edits = editor.edit(sentence, span)
        if rng.random() < 0.2:
            edits |= editor.edit(sentence, span)
        yield Question(sentence, span, *excerpt(sentence, span, edits))


def training_pairs(data):
    pairs, real = list(real_pairs(data)), []
    for (pair, most), (other, _) in zip(pairs, pairs[1:] + pairs[:1], strict=True):
        asked, others = real_questions(pair, most)
        real += asked
        yield from [*asked, *others]
        if rng.random() < 0.3:
            yield whole(pair.a, other.b)
    yield from (own for own in edited(data, real) if own.y[0] < own.y[1])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    judge_pair_file.write(training_pairs(parser.parse_args().data))
