"""Sentences, parses and word links written out, so that rules are tested without a model."""

import json

import numpy as np

from paraext.encoders.hub import DEFAULT_ENCODER, locate
from paraext.model.sentences import Sentence
from paraext.trees import Parse
from paraext.words.links import WordLinks

POS = {"V": "VERB", "NNP": "PROPN", "N": "NOUN", "PRP": "PRON", "IN": "ADP", "J": "ADJ"}
POS |= {"DT": "DET", "RB": "ADV", "CD": "NUM", "CC": "CCONJ", "MD": "AUX", ".": "PUNCT"}


def parsed(description):
    """From "word/TAG/head/relation ...", where heads count from 0 and a root's is -1."""
    words, tags, heads, relations = zip(*(w.split("/") for w in description.split()), strict=True)
    sentence = Sentence(" ".join(words), words)
    pos = [next((p for start, p in POS.items() if tag.startswith(start)), "X") for tag in tags]
    return sentence.with_parse(
        Parse([*map(int, heads)], [*relations], pos, [*tags], sentence.stems)
    )


def linked(a, b, pharaoh, score=0.9):
    pairs = np.array([link.split("-") for link in pharaoh.split()], np.int64).reshape(-1, 2)
    left, right = np.full(len(a.words), -1.0), np.full(len(b.words), -1.0)
    left[pairs[:, 0]] = right[pairs[:, 1]] = score
    return WordLinks(pairs, np.full(len(pairs), score), left, right)


def cut(rule, a, b, pharaoh):
    """The texts of the fragments that a rule finds."""
    return {
        (" ".join(a.words[slice(*match.a)]), " ".join(b.words[slice(*match.b)]))
        for match in rule(a, b, linked(a, b, pharaoh))
    }


def records(path):
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def contents(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


def encoder_folder(folder):
    """The default encoder, as a folder of one's own."""
    cached, model = locate(DEFAULT_ENCODER)
    (folder / "model.onnx").symlink_to(model)
    (folder / "tokenizer.json").symlink_to(cached / "tokenizer.json")
    return folder
