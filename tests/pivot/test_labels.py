import pytest

from paraext.base.errors import InputError
from paraext.pivot.syntax.constituency import from_brackets, read_trees
from paraext.pivot.syntax.labels import labels_of
from paraext.pivot.syntax.projection import project
from paraext.trees import RELATIONS, Parse
from tests.helpers import parsed

QUESTION = """(SBARQ (WHADVP (WRB How)) (SQ (VBP do) (NP (PRP we))
    (VP (VB create) (NP (JJ equal) (NNS rights)))) (. ?))"""
OF_THE_PAPER = [
    "VP/(NP/NNS)",
    r"SQ\VBP NP/(VP/(NP/NNS))",
    r"SBARQ\WHADVP (SQ\VBP NP/(VP/(NP/NNS)))/.",
]


def shape(node):
    if not node.children:
        return node.label
    return f"({' '.join([node.label, *map(shape, node.children)])})"


def test_create_equal_gets_the_labels_of_the_paper():
    top = from_brackets(QUESTION).top
    assert labels_of(top, 3, 5, complex_too=True) == OF_THE_PAPER
    assert labels_of(top, 3, 5, complex_too=False) == []
    assert labels_of(top, 2, 3, complex_too=False) == ["PRP", "NP"]
    assert labels_of(top, 4, 5, complex_too=True)[:2] == ["JJ", "NP/NNS"]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (
            "Ann/NNP/2/nsubj has/VBZ/2/aux sold/VBN/-1/root cars/NNS/2/obj "
            "in/IN/2/prep Rome/NNP/4/pobj",
            "(S (NP NNP) (VP VBZ (VP VBN (NP NNS) (PP IN (NP NNP)))))",
        ),
        (
            "the/DT/1/det king/NN/-1/root of/IN/1/prep Spain/NNP/2/pobj",
            "(NP (NP DT NN) (PP IN (NP NNP)))",
        ),
        (
            "we/PRP/1/nsubj know/VBP/-1/root that/IN/4/mark he/PRP/4/nsubj left/VBD/1/ccomp",
            "(S (NP PRP) (VP VBP (SBAR IN (S (NP PRP) (VP VBD)))))",
        ),
        (
            "he/PRP/1/nsubj came/VBD/-1/root and/CC/1/cc went/VBD/1/conj",
            "(S (NP PRP) (VP (VP VBD) CC (VP VBD)))",
        ),
    ],
)
def test_dependencies_project_to_penn_constituents(words, expected):
    assert shape(project(parsed(words).parse).children[0]) == expected


def test_any_forest_projects_to_a_tree_over_its_words_in_order(rng):
    def leaves(node):
        return [k for child in node.children for k in leaves(child)] or [node.start]

    for _ in range(400):
        size = rng.integers(1, 12)
        order = rng.permutation(size).tolist()
        heads = [0] * size
        for rank, word in enumerate(order):
            heads[word] = int(rng.choice([-1, *order[:rank] * 4]))
        relations = rng.choice(sorted(RELATIONS), size).tolist()
        pos = rng.choice(["VERB", "NOUN", "ADJ", "ADP", "PUNCT"], size).tolist()
        assert leaves(project(Parse(heads, relations, pos, pos, pos))) == list(range(size))


def test_traces_function_tags_and_escapes_are_handled(tmp_path):
    path = tmp_path / "trees"
    path.write_text(
        "( (S (NP-SBJ-1 (-NONE- *))\n  (VP (VB Go) (NP=2 (-LRB- -LRB-) (CD 1\\/2)))) )\n\n(())\n"
    )
    (_, first), (where, empty) = read_trees(path, "utf-8")
    assert first.words == ["Go", "(", "1/2"]
    assert shape(first.top.children[0]) == "(S (VP VB (NP -LRB- CD)))"
    assert (where, empty.words) == (f"{path}:4", [])


@pytest.mark.parametrize("text", ["(S (NN a)", "(S (NN a)))", "a", "(S a b)", "(S (NN a) b)"])
def test_broken_brackets_name_their_line(tmp_path, text):
    (tmp_path / "trees").write_text(f"(S (NN fine))\n{text}\n")
    with pytest.raises(InputError, match="trees:2"):
        list(read_trees(tmp_path / "trees", "utf-8"))
