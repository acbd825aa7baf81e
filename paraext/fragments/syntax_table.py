"""The parses of many sentences as one array, which is how the kernels take them."""

from collections.abc import Iterator, Sequence
from enum import IntFlag, auto
from itertools import chain
from struct import Struct

import numpy as np

from paraext.base.arrays import Ints
from paraext.base.errors import InputError
from paraext.base.memo import Memo
from paraext.model.sentences import Sentence
from paraext.text.tokens import is_word, stem
from paraext.text.wording import normalise_spelling
from paraext.trees import RELATIONS

ROLES = {name: number for number, name in enumerate(sorted(RELATIONS))}
EMPTY_WORDS = frozenset(["the", "a", "an", "that", "this", "these", "those", "and", "which", "who"])
HEAD, ROLE, FLAGS, LEMMA, LEMMA_SCALE = range(5)
ROW = Struct("3q2Q")
BASE, MODULUS = 0x9E3779B97F4A7C15, 1 << 64  # Of the polynomial hash of a lemma's letters.


class Node(IntFlag):
    """What a parsed word may be. pyext/syntax_table.pxi has the same order."""

    PUNCTUATION = auto()
    CONJUNCTION = auto()
    PREPOSITION = auto()
    NEEDED = auto()  # By its head, to make a phrase.
    OF_A_NOUN = auto()
    OF_A_VERB = auto()
    HEADS_NOTHING = auto()  # No phrase of its own.
    OBJECT = auto()
    OPEN_COMPLEMENT = auto()
    CLAUSAL_COMPLEMENT = auto()
    NEGATOR = auto()
    SUBJECT = auto()
    MARKER = auto()  # Of a subordinate clause.
    RELATIVE_CLAUSE = auto()
    FILLS_A_GAP = auto()  # In a relative clause, if it is a WH_WORD.
    COMMON_NOUN = auto()
    NOMINAL = auto()
    ADJECTIVE = auto()
    VERB = auto()
    PROPER_NOUN = auto()
    WH_WORD = auto()
    INFINITIVE_TO = auto()
    PARTICIPLE = auto()
    PRONOUN = auto()
    OF = auto()
    AND = auto()
    COUNTED = auto()  # When two spans' forms are compared.
    SAYS = auto()  # Something of its own.
    OPENING = auto()
    CLOSING = auto()
    QUOTE = auto()


def _flags_of(names: dict[Node, str]) -> dict[str, int]:
    """Turn a table from each flag to its names into one from each name to its flags."""
    flags: dict[str, int] = {}
    for flag, listed in names.items():
        for name in listed.split():
            flags[name] = flags.get(name, 0) | flag.value
    return flags


BY_RELATION = _flags_of(
    {
        Node.PUNCTUATION: "punct",
        Node.CONJUNCTION: "cc",
        Node.PREPOSITION: "prep",
        Node.NEEDED: "obj iobj pred xcomp ccomp pobj prt neg case nsubj",
        Node.OF_A_NOUN: "det poss amod nummod compound advmod neg",
        Node.OF_A_VERB: "aux neg advmod",
        Node.HEADS_NOTHING: "compound amod poss nummod det aux",
        Node.OBJECT: "obj pred",
        Node.OPEN_COMPLEMENT: "xcomp",
        Node.CLAUSAL_COMPLEMENT: "ccomp",
        Node.NEGATOR: "neg",
        Node.SUBJECT: "nsubj csubj expl",
        Node.MARKER: "mark",
        Node.RELATIVE_CLAUSE: "relcl",
        Node.FILLS_A_GAP: "nsubj advmod",
    }
)
BY_POS = _flags_of(
    {
        Node.COMMON_NOUN: "NOUN",
        Node.NOMINAL: "NOUN PROPN NUM",
        Node.ADJECTIVE: "ADJ",
        Node.VERB: "VERB AUX",
        Node.PROPER_NOUN: "PROPN",
    }
)
BY_TAG = _flags_of(
    {
        Node.MARKER: "WRB",
        Node.NOMINAL: "NN DT",
        Node.WH_WORD: "WDT WP WP$ WRB",
        Node.INFINITIVE_TO: "TO",
        Node.PARTICIPLE: "VBN",
        Node.PRONOUN: "PRP PRP$",
    }
)
BY_LEMMA = _flags_of({Node.OF: "of"})
BY_FORM = _flags_of({Node.AND: "and", Node.OPENING: "(", Node.CLOSING: ")", Node.QUOTE: '"'})
Annotation = tuple[str, str, str, str, str]  # Relation, part of speech, tag, lemma and form.


def syntax_table(sentences: Sequence[Sentence]) -> Ints:
    """Give each word of parsed sentences a row: words × 5.

    Its columns are the word's HEAD within its sentence, the number of its ROLE, its FLAGS, and a
    hash of its LEMMA, with the LEMMA_SCALE by which that shifts a hash that it is appended to.
    """
    lengths = np.array([len(sentence.words) for sentence in sentences], np.int64)
    if lengths.tolist() != [len(sentence.parse.heads) for sentence in sentences]:
        raise InputError("a parse needs an entry for each word of its sentence")
    annotations = chain.from_iterable(map(_annotations, sentences))
    rows = bytearray().join(map(_ROWS.__getitem__, annotations))
    table = np.frombuffer(rows, np.int64).reshape(-1, LEMMA_SCALE + 1)
    heads = chain.from_iterable(sentence.parse.heads for sentence in sentences)
    table[:, HEAD] = np.fromiter(heads, np.int64, len(table))
    if (table[:, HEAD] >= lengths.repeat(lengths)).any():
        raise InputError("a parse has a head that is no word of its sentence")
    return table


def _annotations(sentence: Sentence) -> Iterator[Annotation]:
    """Give each word's annotation. A replaced pronoun has its name for a lemma."""
    parse = sentence.parse
    lemmas = list(parse.lemmas)
    for word in sentence.replaced:
        lemmas[word] = sentence.forms[word]
    return zip(parse.relations, parse.pos, parse.tags, lemmas, sentence.forms, strict=True)


def _row(annotation: Annotation) -> bytes:
    """Pack a word's row, with 0 for its HEAD."""
    relation, pos, tag, lemma, form = annotation
    flags = BY_RELATION.get(relation, 0) | BY_POS.get(pos, 0) | BY_TAG.get(tag, 0)
    flags |= BY_LEMMA.get(lemma, 0) | BY_FORM.get(form, 0)
    if is_word(form):
        if form != "'s":  # A replaced "his" has none of its own.
            flags |= _COUNTED
        is_auxiliary = relation == "aux" and tag != "MD"
        if not (form in EMPTY_WORDS or tag in ("PRP", "PRP$", "TO") or is_auxiliary):
            flags |= _SAYS
    return ROW.pack(0, ROLES.get(relation, -1), flags, *_HASHES[lemma])


def _hash(lemma: str) -> tuple[int, int]:
    """Hash a lemma's stem: its LEMMA and LEMMA_SCALE."""
    value, scale = 0, 1
    for letter in stem(normalise_spelling(lemma)).encode(errors="surrogatepass"):
        value = (value * BASE + letter) % MODULUS
        scale = scale * BASE % MODULUS
    return value, scale


_COUNTED, _SAYS = Node.COUNTED.value, Node.SAYS.value
_ROWS = Memo(_row, 1 << 16)
_HASHES = Memo(_hash, 1 << 16)
