"""The sentences that the built-in network is distilled on, and those that it is tested on.

Only sets with a licence are distilled on, and of a set that anything is scored on, only the part
for fitting.
"""

import gzip
import json
import random

from bench.data import read_records
from bench.linked import LABELS, half, stories
from paraext import read_corpus
from paraext.model.sentences import Sentence
from paraext.text.splitting import split_sentences

LONGEST = 70  # Words in a sentence.
ANNOTATED = 15_000  # Characters. LitBank's labels, which pronouns are scored on, cover no more.
TEST_SENTENCES = 600


def documents_in(path):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return {record["doc"]: record["text"] for record in map(json.loads, lines)}


def split(text):
    return [text[start:end] for start, end in split_sentences(text)]


def texts_of(groups):
    return [text for group in groups for document in group.documents for text in document.sentences]


def lines_of(path):
    return path.read_text(encoding="utf-8").splitlines()


def distinct_sentences(texts):
    sentences = map(Sentence, dict.fromkeys(" ".join(text.split()) for text in texts))
    return [sentence for sentence in sentences if 1 <= len(sentence.words) <= LONGEST]


def fitted_stories(data, suffix):
    """The sentences of the stories that may be fitted on, or with "-answers" of their answers."""
    documents = documents_in(data / "text/stories.jsonl.gz")
    names = (LABELS / "squality-stories.txt").read_text().split()
    return [text for name in names for text in split(documents[name + suffix])]


def fiction(data):
    """Novels and stories, which the quick teacher parses."""
    novels = documents_in(data / "text/novels.jsonl.gz").values()
    texts = [text for novel in novels for text in split(novel[ANNOTATED:])[1:]]
    return distinct_sentences([*texts, *fitted_stories(data, "")])


def news(data):
    return lines_of(data / "pivot/ntrex.en")


def modern_prose(data):
    """Summaries, news, the web and Wikipedia, which the best teacher parses."""
    texts = [*fitted_stories(data, "-answers"), *texts_of(stories(data, fitted=True))]
    texts += texts_of(half(data, "fables", fitted=True))
    texts += news(data)
    texts += lines_of(data / "pivot/nt.en")[::8]
    texts += texts_of(read_corpus(data / "trees/ewt-train.conllu"))
    texts += [pair["a"] for pair in read_records(data / "claims/paws.jsonl")[::2]]
    tokenised = [
        pair[side] for pair in read_records(data / "words/edinburgh.jsonl")[::2] for side in "ab"
    ]
    for document in read_records(data / "coref/gum-train.jsonl")[::2]:
        tokenised += document["sentences"]
    given = [Sentence(" ".join(words), words) for words in tokenised if len(words) <= LONGEST]
    return distinct_sentences(texts) + given


def unseen_sentences(data):
    """For each kind of text, a sample of sentences that played no part in distilling."""
    kinds = {
        "summaries": stories(data, fitted=False),
        "news": read_corpus(data / "sentences/outlets.jsonl"),
        "ewt": read_corpus(data / "trees/ewt.conllu"),
    }
    return {
        kind: random.Random(0).sample(distinct_sentences(texts_of(groups)), TEST_SENTENCES)
        for kind, groups in kinds.items()
    }
