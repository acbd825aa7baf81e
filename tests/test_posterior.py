"""The default sentence matcher. All texts are model-written."""

import numpy as np
import pytest

import paraext
from tests.conftest import EXAMPLES

TALES = {group.name: group.documents for group in paraext.read_corpus(EXAMPLES)}
PLAIN = [
    "A miller lived beside the river with his daughter.",
    "One spring the river flooded and carried off the wheel.",
    "The miller borrowed gold from a banker in the city.",
    "He built a windmill on top of the hill.",
    "A storm tore the sails from the windmill.",
    "His daughter sewed new sails from her wedding dress.",
    "They repaid the banker before the winter.",
]
RETOLD = [
    "There was a miller who lived by a river, together with his daughter.",
    "In spring a flood swept the wheel away down the river.",
    "So the miller went to a city banker to borrow gold.",
    "On the hill he put up a windmill.",
    "But the windmill lost its sails in a storm.",
    "From her own wedding dress the daughter sewed new ones.",
    "By winter the banker was repaid.",
]
DIAGONAL = {(k, k) for k in range(7)}


def pairs(documents, **options):
    return {(k.a.sentence, k.b.sentence) for k in paraext.align(documents, **options).links}


@pytest.mark.parametrize("similarity", ["static", "hybrid", "vec", "lexical"])
class TestEachSimilarity:
    def test_a_retelling_is_linked_in_order(self, similarity):
        assert pairs([PLAIN, RETOLD], similarity=similarity) == DIAGONAL

    def test_one_sentence_links_to_the_two_that_it_joins(self, similarity):
        joined = [*PLAIN[:2], f"{PLAIN[2][:-1]}, and {PLAIN[3].lower()}", *PLAIN[4:]]
        assert {(2, 2), (2, 3)} <= pairs([joined, RETOLD], similarity=similarity)

    def test_an_event_told_out_of_order_is_linked(self, similarity):
        assert (6, 0) in pairs([PLAIN, RETOLD[6:] + RETOLD[:6]], similarity=similarity)

    def test_different_stories_give_almost_no_links(self, similarity):
        stories = [PLAIN, *(documents[0].sentences for documents in TALES.values())]
        assert len(pairs(stories, similarity=similarity)) <= 1

    def test_swapped_sentences_do_not_link_to_their_neighbours(self, similarity):
        swapped = [*RETOLD[:3], RETOLD[4], RETOLD[3], *RETOLD[5:]]
        expected = DIAGONAL - {(3, 3), (4, 4)} | {(3, 4), (4, 3)}
        assert pairs([PLAIN, swapped], similarity=similarity) == expected

    @pytest.mark.parametrize("said", ["the owner said.", "said the owner."])
    def test_a_shared_quotation_is_a_link_wherever_it_stands(self, similarity, said):
        quotation = '"Nobody here will ever sign that contract," '
        other = TALES["tortoise-and-hare"][0].sentences
        documents = [[*PLAIN, quotation + "the owner said."], [quotation + said, *other]]
        links = paraext.align(documents, similarity=similarity).links
        assert [(link.a.sentence, link.b.sentence) for link in links] == [(7, 0)]

    def test_copies_of_one_line_pair_off(self, similarity):
        lines = ["Row, row, row your boat."] * 3000
        assert pairs([lines, lines], similarity=similarity) == {(k, k) for k in range(3000)}


@pytest.mark.parametrize("cycle", [[PLAIN[0], PLAIN[1]], [PLAIN[0], "Yes.", "Yes."], PLAIN])
def test_repeated_passages_pair_off(cycle):
    lines = cycle * (2100 // len(cycle))
    assert pairs([lines, lines]) == {(k, k) for k in range(2100)}


def test_copies_pair_off_across_an_interruption():
    found = pairs([PLAIN[:1] * 30, PLAIN[:1] * 15 + ["Hello there."] + PLAIN[:1] * 15])
    assert found == {(k, k + (k >= 15)) for k in range(30)}


def test_min_score_only_cuts_the_list():
    documents = TALES["tortoise-and-hare"]
    loose, strict = (paraext.align(documents, min_score=cut).links for cut in (0.05, 0.8))
    assert [link for link in loose if link.score >= 0.8] == strict != loose
    assert strict


def test_lexical_needs_no_model_and_no_english():
    german = ["Der König starb im Winter.", "Sein Sohn begann einen Krieg.", "Die Stadt brannte."]
    again = [
        "Im Winter starb der König.",
        "Einen Krieg begann der Sohn.",
        "Bald brannte die Stadt.",
    ]
    found = pairs([german, again], similarity="lexical", encoder="no/such-model")
    assert found == {(0, 0), (1, 1), (2, 2)}


def test_vectors_and_encoders_of_ones_own():
    documents, vectors = [list("abcdef"), list("uvwxy")], [np.eye(6), np.eye(6)[1:]]
    known = dict(zip("abcdefuvwxy", np.concatenate(vectors), strict=True))
    expected = {(k + 1, k) for k in range(5)}
    assert pairs(documents, vectors=vectors, similarity="vec") == expected
    encoder = lambda texts: [known[text] for text in texts]  # noqa: E731
    assert pairs(documents, encoder=encoder, similarity="vec") == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"vectors": [np.eye(7)]}, "one array for each document"),
        ({"vectors": [np.eye(7), np.eye(6)]}, "do not fit 7 sentences"),
        ({"vectors": [np.eye(7), np.eye(7, 9)]}, "of one size"),
        ({"vectors": [np.eye(7), np.full((7, 7), np.nan)]}, "NaN"),
        ({"encoder": lambda texts: np.eye(3)}, "do not fit 14 sentences"),
    ],
)
def test_vectors_that_do_not_fit_are_an_error(options, message):
    with pytest.raises(paraext.InputError, match=message):
        paraext.align([PLAIN, RETOLD], **options)


def test_documents_of_another_story_do_not_speak_against_a_link():
    strangers = [document.sentences for document in TALES["boy-who-cried-wolf"]]
    links = paraext.align([PLAIN, RETOLD, *strangers]).links
    assert {(k.a.sentence, k.b.sentence) for k in links if k.b.doc == "1"} == DIAGONAL
    assert min(k.score for k in links if k.b.doc == "1") > 0.7
