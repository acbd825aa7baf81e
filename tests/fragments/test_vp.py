from paraext.fragments.vp import vp
from tests.helpers import cut, parsed

A = "Ann/NNP/1/nsubj wants/VBZ/-1/root to/TO/3/aux buy/VB/1/xcomp cars/NNS/3/obj ././1/punct"
B = "Ann/NNP/1/nsubj hopes/VBZ/-1/root to/TO/3/aux get/VB/1/xcomp cars/NNS/3/obj ././1/punct"
ALL = "0-0 1-1 2-2 3-3 4-4 5-5"
PAIR = {("to buy cars", "to get cars")}


def test_mirrored_subtrees_match_and_the_two_sentences_do_not():
    assert cut(vp, parsed(A), parsed(B), ALL) == PAIR


def test_one_link_that_leaves_rules_a_subtree_out():
    assert not cut(vp, parsed(A), parsed(B), ALL + " 1-3")
    assert not cut(vp, parsed(A), parsed(B), ALL + " 3-1")


def test_roles_must_be_equal():
    assert not cut(vp, parsed(A), parsed(B.replace("xcomp", "advcl")), ALL)


def test_without_links_a_content_lemma_must_be_shared():
    assert cut(vp, parsed(A), parsed(B), "0-0") == PAIR
    assert not cut(vp, parsed(A), parsed(B.replace("cars", "vans")), "0-0")


def test_a_verb_needs_a_complement():
    a, b = (parsed(text.replace("cars/NNS/3/obj", "now/RB/3/advmod")) for text in (A, B))
    assert not cut(vp, a, b, ALL)


def test_prepositional_phrases_match_by_their_preposition_unless_one_is_a_prefix():
    a = parsed("sat/VBD/-1/root in/IN/0/prep shade/NN/1/pobj")
    b, other = (
        parsed(f"lay/VBD/-1/root {preposition}/IN/0/prep shadow/NN/1/pobj")
        for preposition in ("in", "by")
    )
    c = parsed("lay/VBD/-1/root in/IN/0/prep shade/NN/3/compound trees/NNS/1/pobj")
    assert cut(vp, a, b, "0-0 1-1 2-2") == {("in shade", "in shadow")}
    assert not cut(vp, a, other, "0-0 1-1 2-2")
    assert not cut(vp, a, c, "0-0 1-1 2-2")


def test_a_link_of_stop_words_is_an_empty_alignment():
    a = parsed("sat/VBD/-1/root in/IN/0/prep shade/NN/1/pobj")
    assert not cut(vp, a, parsed("lay/VBD/-1/root in/IN/0/prep May/NNP/1/pobj"), "0-0 1-1")
