"""Write the digest of WordNet 3.0 that paraext/conflicts/wordnet.py reads.

    python -m bench.fitting.digest_wordnet FOLDER

FOLDER has WordNet's index.* and data.* files; Debian's wordnet-base puts them in
/usr/share/wordnet. The digest has no text: a word is a hash, and a sense a number. It keeps the
words that LemmInflect or the built-in network knows, with their commonest senses and those that
have an antonym.
"""

import argparse
import json
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import lemminflect
import numpy as np

from paraext.conflicts.wordnet import PATH, POINTERS, lemma_key
from paraext.network.reading import TABLES

CLASSES = {"noun": "n", "verb": "v", "adj": "a", "adv": "a"}
FILES = {"n": "noun", "v": "verb", "a": "adj", "s": "adj", "r": "adv"}
# WordNet's symbols for each of POINTERS.
SYMBOLS = {
    "parents": ("@", "@i"),
    "antonyms": ("!",),
    "similar": ("&",),
    "related": ("+", "\\", "^", "$", "#p", "#m", ">"),
}
MOST_SENSES, MOST_WORDS, MOST_NAME_WORDS = 6, 2, 3


class Synset(NamedTuple):
    words: list[str]
    pointers: dict[str, list[tuple[str, str]]]


def rows_of(path):
    """Yield the fields of each line of a WordNet file, without its licence and its glosses."""
    for line in path.read_text(encoding="utf-8").splitlines():
        if not line.startswith(" "):
            yield line.partition("|")[0].split()


def read_synsets(folder):
    """Read each synset, by its file and offset. A head adjective loses its satellites."""
    synsets = {}
    for name in CLASSES:
        for offset, _, kind, word_count, *fields in rows_of(folder / f"data.{name}"):
            end = 2 * int(word_count, 16)
            pointers = [fields[end + 1 + 4 * k :][:3] for k in range(int(fields[end]))]
            targets = {
                pointer: [(FILES[pos], at) for symbol, at, pos in pointers if symbol in symbols]
                for pointer, symbols in SYMBOLS.items()
            }
            if kind == "a":
                targets["similar"] = []
            words = [word.partition("(")[0] for word in fields[:end:2]]
            synsets[name, offset] = Synset(words, targets)
    return synsets


def read_senses(folder, synsets):
    """Map each kept lemma's key to its senses, each with whether it is spelt with a capital."""
    with np.load(TABLES) as tables:
        pieces = set(json.loads(tables["names"].tobytes())["pieces"])

    @cache
    def is_known(word):
        return word in pieces or bool(lemminflect.getAllLemmas(word))

    senses = {}
    for name, word_class in CLASSES.items():
        for lemma, _, count, *fields in rows_of(folder / f"index.{name}"):
            ids = [(name, offset) for offset in fields[-int(count) :]]
            ids[MOST_SENSES:] = [s for s in ids[MOST_SENSES:] if synsets[s].pointers["antonyms"]]
            capitals = [lemma not in synsets[synset].words for synset in ids]
            words = lemma.replace(".", "").replace("-", "_").split("_")
            most = MOST_NAME_WORDS if capitals[0] else MOST_WORDS
            if len(words) <= most and (all(map(is_known, words)) or capitals[0] > (len(words) > 1)):
                key = lemma_key(" ".join(words), word_class)
                senses.setdefault(key, []).extend(zip(ids, capitals, strict=True))
    return senses


def digest(folder):
    """Make the arrays of the digest, each list of lists as its values and their lengths."""
    synsets = read_synsets(folder)
    senses = read_senses(folder, synsets)
    kept = {synset for of_lemma in senses.values() for synset, _ in of_lemma}
    waiting = list(kept)
    while waiting:
        pointers = synsets[waiting.pop()].pointers
        waiting += (new := set(pointers["parents"] + pointers["similar"]) - kept)
        kept |= new
    numbers = {synset: number for number, synset in enumerate(sorted(kept))}
    keys = sorted(senses)
    lists = {"senses": [[2 * numbers[s] + capital for s, capital in senses[key]] for key in keys]}
    for pointer in POINTERS:
        targets = (synsets[synset].pointers[pointer] for synset in numbers)
        lists[pointer] = [
            sorted({numbers[s] for s in of_synset if s in kept}) for of_synset in targets
        ]
    arrays = {"keys": np.array(keys, np.uint32)}
    for name, rows in lists.items():
        arrays[name] = np.array([*chain(*rows)], np.int32)
        arrays[f"{name} lengths"] = np.array(list(map(len, rows)), np.uint8)
    return arrays


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    np.savez_compressed(PATH, **digest(parser.parse_args().folder))
