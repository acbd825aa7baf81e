import pytest

from paraext.coref.rules import resolve
from paraext.model.documents import make_document, sentences_of
from paraext.model.sentences import Sentence
from paraext.network.reading import builtin_network
from paraext.trees import Parse
from tests.helpers import parsed

HE_LEFT = "He/PRP/1/nsubj left/VBD/-1/root"
SHE_LEFT = "She/PRP/1/nsubj left/VBD/-1/root"
THEY_LEFT = "They/PRP/1/nsubj left/VBD/-1/root"
ANN_MET_TOM = "Ann/NNP/1/nsubj met/VBD/-1/root Tom/NNP/1/obj"


def replaced(sentences):
    return [
        tuple(" ".join(sentences[index].words[start:end]) for index, start, end in replacement)
        for replacement in resolve(sentences)
    ]


def written(*descriptions):
    return replaced([parsed(description) for description in descriptions])


@pytest.fixture(scope="module")
def parser():
    return builtin_network()


def test_gender_picks_the_antecedent():
    assert written(ANN_MET_TOM, HE_LEFT, SHE_LEFT) == [("He", "Tom"), ("She", "Ann")]


def test_a_chain_of_pronouns_leads_back_to_the_whole_name():
    first = "Mrs./NNP/1/compound Okoro/NNP/2/nsubj came/VBD/-1/root"
    assert written(first, *[SHE_LEFT] * 15) == [("She", "Mrs. Okoro")] * 15


def test_a_name_is_preferred_to_its_noun():
    first = "The/DT/1/det widow/NN/3/nsubj Okoro/NNP/1/appos came/VBD/-1/root"
    second = "The/DT/1/det widow/NN/2/nsubj sat/VBD/-1/root"
    assert written(first, second, SHE_LEFT) == [("She", "Okoro")]


def test_an_object_is_not_its_own_subject():
    assert written("Tom/NNP/1/nsubj saw/VBD/-1/root him/PRP/1/obj") == []


def test_a_possessor_may_be_its_own_subject():
    sentence = "Tom/NNP/1/nsubj lost/VBD/-1/root his/PRP$/3/poss hat/NN/1/obj"
    assert written(sentence) == [("his", "Tom")]


def test_reflexives_and_other_persons_stay():
    hurt = "Tom/NNP/1/nsubj hurt/VBD/-1/root himself/PRP/1/obj"
    assert written(hurt, "I/PRP/1/nsubj saw/VBD/-1/root you/PRP/1/obj") == []


def test_a_plural_is_replaced_but_a_coordination_has_no_one_head():
    assert written("Sailors/NNS/1/nsubj came/VBD/-1/root", THEY_LEFT) == [("They", "Sailors")]
    both = "Ann/NNP/3/nsubj and/CC/0/cc Tom/NNP/0/conj came/VBD/-1/root"
    assert written(both, THEY_LEFT) == []


def test_close_rivals_leave_the_pronoun():
    first = "Tom/NNP/1/nsubj sang/VBD/-1/root and/CC/1/cc Jack/NNP/4/nsubj danced/VBD/1/conj"
    assert written(first, HE_LEFT) == []


def test_nothing_to_refer_to():
    blank = Sentence("").with_parse(Parse([], [], [], [], []))
    assert resolve([]) == resolve([blank]) == written(HE_LEFT, HE_LEFT) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Dr. Lindqvist opened her bag. She gave the boy a pill, and he thanked her.",
            [
                ("her", "Dr. Lindqvist"),
                ("She", "Dr. Lindqvist"),
                ("he", "boy"),
                ("her", "Dr. Lindqvist"),
            ],
        ),
        ("A man named Osric came in. He was cold.", [("He", "Osric")]),
        ("When she got home, Martha lit the stove.", [("she", "Martha")]),
        ("The ship lost its mast.", [("its", "ship")]),
        ("The ship sank. It seems that the ship was old. It rained.", []),
    ],
)
def test_with_spacy(parser, text, expected):
    sentences = sentences_of(make_document("story", text))
    assert replaced(list(map(Sentence.with_parse, sentences, parser(sentences)))) == expected
