"""The pairs of spans on which the default judge is distilled.

    python -m bench.fitting.judge_pairs DATA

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

from bench import linked
from bench.data import read_records
from bench.fitting import judge_pair_file
from paraext import _constituents, read_corpus
from paraext.encoders.hub import DEFAULT_ENCODER
from paraext.encoders.static import StaticEncoder
from paraext.fragments.candidates import TRIVIAL, candidates
from paraext.fragments.syntax_table import syntax_table
from paraext.meaning import Question
from paraext.model.batches import Batch
from paraext.model.sentences import Sentence
from paraext.parsing.spacy_parser import load_english_parser
from paraext.words.aligned import AlignedPairs

EDITED_CANDIDATES, EDITED_COPIES = 130_000, 280_000
NEIGHBOURS, AROUND = 20, 5
rng = random.Random(0)


def real_pairs(data):
    """Yield aligned pairs of real sentences, each with the most candidates to take from it."""
    plan = linked.plan_for(min_score=0.1, parser="spacy", aligner="vec", judge="links")
    recaps = [*linked.stories(data, fitted=True), *linked.half(data, "fables", fitted=True)]
    for _, pairs, _ in linked.align_groups(plan, recaps):
        yield from ((pair, 30) for pair in pairs)
    columns = [
        (data / f"pivot/nt.{version}").read_text().splitlines() for version in ("en", "en2", "en3")
    ]
    verses = [verse for verse in zip(*columns, strict=True) if all(verse) and len(verse[0]) < 200]
    verses = [tuple(map(Sentence, rng.sample(verse, 2))) for verse in rng.sample(verses, 3500)]
    yield from ((pair, 12) for pair in linked.align_pairs(plan, verses)[0])
    news = linked.read_sentence_pairs(data / "words/edinburgh.jsonl")[::2]
    yield from ((pair, 50) for pair in linked.align_pairs(plan, news)[0])


def real_questions(pair, most):
    """Draw up to `most` candidates. Returns them, and a list of other questions.

    The others are about a few single words, and the whole sentences.
    """
    of_pair = candidates(AlignedPairs([pair]), keep_trivial=True)
    classed = zip(of_pair.questions.listed(), of_pair.triviality, strict=True)
    questions = [question for question, kind in classed if kind != TRIVIAL or rng.random() < 0.2]
    a, b = pair.a, pair.b
    words = [
        Question(a, (i, i + 1), b, (j, j + 1))
        for i, j in np.argwhere(pair.chances > 0.15).tolist()
        if a.content[i] and b.content[j] and (a.forms[i] != b.forms[j] or rng.random() < 0.1)
    ]
    return rng.sample(questions, min(most, len(questions))), [*words[:3], whole_question(a, b)]


def whole_question(a, b):
    """Ask about two whole sentences."""
    return Question(a, (0, len(a.words)), b, (0, len(b.words)))


def phrase_spans(sentence):
    """List the spans of a sentence's grammatical phrases."""
    phrases, _ = _constituents.phrases(syntax_table([sentence]), np.array([0, len(sentence.words)]))
    return map(tuple, phrases[:, :2].tolist())


def plain_sentences(data):
    """Parse the sentences of 4 to 50 words from news, the web and the coreference sets."""
    texts = (data / "pivot/ntrex.en").read_text().splitlines()
    sentences = list(map(Sentence, filter(None, texts)))
    for group in read_corpus(data / "trees/ewt-train.conllu"):
        sentences += [Sentence(text) for document in group.documents for text in document.sentences]
    for name in "litbank", "gum":
        for record in read_records(data / f"coref/{name}-train.jsonl"):
            sentences += [Sentence(" ".join(words), words) for words in record["sentences"]]
    sentences = [sentence for sentence in sentences if 4 <= len(sentence.words) <= 50]
    return list(map(Sentence.with_parse, sentences, load_english_parser()(sentences)))


class Editor:
    """A maker of small changes to spans.

    A word's neighbours are the words of its tag that the static table puts nearest.
    """

    def __init__(self, sentences):
        counts = Counter(
            (tag, word if tag.startswith("NNP") else word.lower())
            for sentence in sentences
            for tag, word in zip(sentence.parse.tags, sentence.words, strict=True)
            if word.isalnum()
        )
        self.counts = counts
        self.near = {}
        by_tag = defaultdict(list)
        for tag, word in counts:
            by_tag[tag].append(word)
        encoder = StaticEncoder(DEFAULT_ENCODER)
        for tag, words in by_tag.items():
            vectors = encoder.encode(Batch.of(list(map(Sentence, words))), words=False).sentences
            usable = np.log1p([counts[tag, word] for word in words]) * 0.015
            for word, cosines in zip(words, vectors @ vectors.T + usable, strict=True):
                nearest = (words[k] for k in np.argsort(-cosines)[: NEIGHBOURS + 1])
                self.near[tag, word] = [other for other in nearest if other.lower() != word.lower()]

    def key(self, sentence, word):
        """Return a word's tag and text, in lower case unless it is a name."""
        tag, text = sentence.parse.tags[word], sentence.words[word]
        return tag, text if tag.startswith("NNP") else text.lower()

    def weight(self, sentence, word):
        """Weigh a word for being changed. Rare words are changed more often than they occur."""
        key = self.key(sentence, word)
        return self.counts[key] ** -0.4 if self.near.get(key) else 1e-9

    def edit(self, sentence, span):
        """Drop a modifier, negate a verb, swap two nouns or put a neighbour for a word, at random.

        Returns, for each changed word of the span, the words that stand in its place.
        """
        inside = range(*span)
        parse = sentence.parse
        chance = rng.random()
        optional = ("amod", "advmod", "compound", "nummod", "neg", "prep")
        if chance < 0.12 and (heads := [k for k in inside if parse.relations[k] in optional]):
            mask = parse.subtrees[rng.choice(heads)]
            dropped = {k: [] for k in inside if mask >> k & 1}
            return dropped if len(dropped) < len(inside) else {}
        if chance < 0.16 and (verbs := [k for k in inside if parse.pos[k] in ("VERB", "AUX")]):
            verb = rng.choice(verbs)
            word = sentence.words[verb]
            return {verb: [word, "not"] if parse.pos[verb] == "AUX" else ["never", word]}
        nouns = [k for k in inside if parse.tags[k][:2] == "NN"]
        if chance < 0.19 and len(nouns) > 1:
            i, j = rng.sample(nouns, 2)
            return {i: [sentence.words[j]], j: [sentence.words[i]]}
        (word,) = rng.choices(inside, [self.weight(sentence, k) for k in inside])
        near = self.near.get(self.key(sentence, word)) or [sentence.words[word]]
        return {word: rng.choices(near, [1 / (k + 2) for k in range(len(near))])}


def excerpt(sentence, span, edits):
    """Copy a span with its edits and some words around it. Returns a sentence and its span."""
    first = max(span[0] - rng.randint(0, AROUND), 0)
    last = min(span[1] + rng.randint(0, AROUND), len(sentence.words))
    text, words, places = "", [], {}
    for k in range(first, last):
        places[k] = len(words)
        new = edits.get(k, [sentence.words[k]])
        if new and (sentence.spaced[k] or k in edits):
            text += " "
        text += " ".join(new)
        words += new
    places[last] = len(words)
    copy = Sentence(text.strip(), words)
    for k in sentence.replaced:
        if first <= k < last and k not in edits:
            copy = copy.with_name(places[k], "", sentence.forms[k])
    return copy, (places[span[0]], places[span[1]])


def edited_questions(data, real):
    """Yield real candidates with one side edited, and then spans beside edited copies of them."""
    plain = plain_sentences(data)
    editor = Editor([*plain, *{question.b: None for question in real}])
    for a, x, b, y in rng.choices(real, k=EDITED_CANDIDATES):
        yield Question(a, x, *excerpt(b, y, editor.edit(b, y)))
    spans = [
        (sentence, (i, j)) for sentence in plain for i, j in phrase_spans(sentence) if j - i <= 10
    ]
    spans += [
        (question.b, question.y) for question in real[::3] if question.y[1] - question.y[0] <= 10
    ]
    spans += [
        (sentence, (k, k + 1))
        for sentence in plain
        for k in np.flatnonzero(sentence.content)[::5].tolist()
    ]
    for sentence, span in rng.choices(spans, k=EDITED_COPIES):
        edits = editor.edit(sentence, span)
        if rng.random() < 0.2:
            edits |= editor.edit(sentence, span)
        yield Question(sentence, span, *excerpt(sentence, span, edits))


def training_pairs(data):
    """Yield all the questions: real ones, some of unrelated sentences, and edited ones."""
    pairs = list(real_pairs(data))
    real = []
    for (pair, most), (other, _) in zip(pairs, pairs[1:] + pairs[:1], strict=True):
        questions, others = real_questions(pair, most)
        real += questions
        yield from [*questions, *others]
        if rng.random() < 0.3:
            yield whole_question(pair.a, other.b)
    yield from (
        question for question in edited_questions(data, real) if question.y[0] < question.y[1]
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    judge_pair_file.write(training_pairs(parser.parse_args().data))
