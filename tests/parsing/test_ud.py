import random

import pytest

from paraext.fragments.vp import vp
from paraext.model.sentences import Sentence
from paraext.parsing.penn import penn_tag
from paraext.parsing.spacy_parser import load_english_parser
from paraext.parsing.ud import SUBTYPES, UD_RELATIONS, Word, from_ud
from paraext.trees import RELATIONS
from tests.helpers import cut
from tests.parsing.treebank import TREES, text, ud_words


@pytest.fixture(scope="module")
def spacy_parser():
    return load_english_parser()


def arcs(sentence):
    parse = sentence.parse
    return [
        (word, relation, head)
        for word, relation, head in zip(sentence.words, parse.relations, parse.heads, strict=True)
        if relation != "punct"
    ]


def both(name, spacy_parser):
    bare = Sentence(text(name))
    return bare.with_parse(from_ud(ud_words(TREES[name]))), bare.with_parse(*spacy_parser([bare]))


@pytest.mark.parametrize("name", TREES)
def test_a_converted_tree_is_spacys(name, spacy_parser):
    converted, direct = both(name, spacy_parser)
    assert arcs(converted) == arcs(direct)


@pytest.mark.parametrize(
    ("a", "b", "links", "expected"),
    [
        ("slept", "rested", "1-1 2-2 3-3 5-5", {("under a tree", "under an oak")}),
        ("place", "indoors", "1-1 3-3 5-5", {("in the garden", "in a house")}),
        ("gerund", "means", "1-1 2-2 5-4", {("by climbing the wall", "by a trick")}),
    ],
)
def test_vp_finds_the_same_fragments_in_both(a, b, links, expected, spacy_parser):
    for pair in zip(both(a, spacy_parser), both(b, spacy_parser), strict=True):
        assert cut(vp, *pair, links) == expected


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        (
            "It/PRP/2/nsubj rained/VBD/0/root she/PRP/4/nsubj said/VBD/2/parataxis",
            "1/nsubj 3/ccomp 3/nsubj -1/root",
        ),
        (
            "Plan/NN/4/nsubj:outer is/VBZ/4/cop to/TO/4/mark go/VB/0/root",
            "1/nsubj -1/root 3/aux 1/xcomp",
        ),
        ("Is/VBZ/3/cop he/PRP/3/nsubj ill/JJ/0/root", "-1/root 0/nsubj 0/pred"),
        (
            "How/RB/2/advmod big/JJ/0/root is/VBZ/2/cop it/PRP/2/nsubj",
            "1/advmod 2/pred -1/root 2/nsubj",
        ),
        ("He/PRP/2/nsubj became/VBD/0/root king/NN/2/xcomp", "1/nsubj -1/root 1/pred"),
        ("Tell/VB/0/root me/PRP/1/iobj", "-1/root 0/obj"),
    ],
)
def test_constructions(tree, expected):
    parse = from_ud(ud_words(tree))
    assert " ".join(map("{}/{}".format, parse.heads, parse.relations)) == expected


def test_any_forest_stays_a_forest_with_known_relations():
    rng = random.Random(0)
    relations = [*sorted(UD_RELATIONS), *SUBTYPES, *["case", "cop", "conj", "flat", "cc"] * 5, "?"]
    for _ in range(3000):
        order = rng.sample(range(8), 8)
        heads = {word: rng.choice([-1, *order[:rank] * 4]) for rank, word in enumerate(order)}
        words = [
            Word(
                rng.choice(["out", "be", "let", "not", "it", "of"]),
                "_",
                rng.choice(["VERB", "NOUN", "ADJ", "ADP", "_"]),
                rng.choice(["TO", "VBG", "POS", "_"]),
                "_",
                heads[word],
                rng.choice(relations),
            )
            for word in range(8)
        ]
        parse = from_ud(words)
        assert sorted(parse.top_down) == list(range(8))
        assert set(parse.relations) <= RELATIONS
        assert [head < 0 for head in parse.heads] == [name == "root" for name in parse.relations]


@pytest.mark.parametrize(
    ("form", "upos", "xpos", "feats", "tag"),
    [
        ("ran", "VERB", "VBN", "Tense=Past", "VBN"),
        ("ran", "VERB", "PAST", "Tense=Past|VerbForm=Fin", "VBD"),
        ("runs", "VERB", "_", "Number=Sing|Person=3|Tense=Pres", "VBZ"),
        ("running", "VERB", "_", "Tense=Pres|VerbForm=Part", "VBG"),
        ("ca", "AUX", "_", "VerbForm=Fin", "MD"),
        ("her", "PRON", "_", "Poss=Yes", "PRP$"),
        ("her", "PRON", "_", "Case=Acc", "PRP"),
        ("whose", "PRON", "_", "Poss=Yes|PronType=Rel", "WP$"),
        ("’s", "PART", "_", "_", "POS"),
        ("best", "ADJ", "_", "Degree=Sup", "JJS"),
        ("?", "_", "_", "_", "XX"),
    ],
)
def test_penn_tags(form, upos, xpos, feats, tag):
    assert penn_tag(form, upos, xpos, feats) == tag
