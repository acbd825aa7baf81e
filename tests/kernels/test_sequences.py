import tracemalloc
from collections import Counter, defaultdict
from itertools import combinations, product

import numpy as np
import pytest
from Bio.Align import PairwiseAligner, substitution_matrices

from paraext import core
from paraext.benchmark import plain_alignment as reference

pytestmark = pytest.mark.usefixtures("each_instruction_set")


def closeness(a, b):
    """Score two numbers. Their order matters."""
    return 1 - abs(a - b) / 2 - (a > b) / 4


def test_two_sequences_equal_the_reference(rng):
    for _ in range(60):
        a, b = (rng.integers(0, 6, rng.integers(0, 200)).tolist() for _ in "ab")
        for score in None, closeness:
            found = core.align([a, b], score=score, gap=0.25)
            expected = reference.align(a, b, score or (lambda x, y: x == y), 0.25)
            assert (found.score, found.rows.tolist()) == expected


@pytest.mark.parametrize("score", [None, closeness])
def test_many_sequences_equal_their_matrix(rng, score):
    sequences = [rng.integers(0, 6, length).tolist() for length in (20, 0, 35, 12)]
    items = [item for sequence in sequences for item in sequence]
    matrix = [[score(a, b) if score else a == b for b in items] for a in items]
    found = core.align(sequences, score=score, gap=0.25)
    expected = core.progressive(matrix, list(map(len, sequences)), 0.25)
    assert (found.score, found.rows.tolist()) == (expected.score, expected.rows.tolist())


@pytest.mark.parametrize("sequences", [["abab", "bcb"], ["abab", "bcb", "cad"]])
def test_each_distinct_pair_is_scored_once(sequences):
    asked = Counter()
    core.align(sequences, score=lambda *pair: asked.update([pair]) or 1)
    needed = {pair for a, b in combinations(sequences, 2) for pair in product(a, b)}
    assert asked == dict.fromkeys(needed, 1)


@pytest.mark.parametrize("options", [{}, {"local": True}, {"free_ends": True}])
def test_a_substitution_matrix_of_biopython(options):
    blosum = substitution_matrices.load("BLOSUM62")
    peer = PairwiseAligner(substitution_matrix=blosum, open_gap_score=-11, extend_gap_score=-1)
    peer.mode = "local" if "local" in options else "global"
    if "free_ends" in options:
        peer.end_gap_score = 0
    a, b = "HEAGAWGHEEWKKL", "PAWHEAEW"
    assert core.align([a, b], score=blosum, gap=11, extend=1, **options).score == peer.score(a, b)


def test_a_mapping_is_read_in_either_order():
    scores = defaultdict(lambda: -np.inf, {("big", "large"): 1, ("hound", "dog"): 2})
    found = core.align([["big", "dog"], ["large", "grey", "hound"]], score=scores)
    assert (found.score, found.items) == (3, [("big", "large"), (None, "grey"), ("dog", "hound")])
    with pytest.raises(ValueError, match=r"no entry for \('a', 'c'\)"):
        core.align(["a", "c"], score={("a", "b"): 1})


def test_items_need_no_hash():
    a, b = [{"id": 1}, "x", [2]], ["x", [2]]
    assert core.align([a, b]).rows.tolist() == [[0, -1], [1, 0], [2, 1]]
    assert core.align([a, b, b], score=lambda x, y: type(x) is type(y)).score == 6


def test_long_sequences_need_no_matrix(rng):
    a = rng.integers(0, 50, 8000).tolist()
    tracemalloc.start()
    found = core.align([a, a[100:]], score=closeness, gap=1, local=True)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (found.score, found.rows[0].tolist()) == (7900, [100, 0])
    assert peak < len(a) ** 2 / 4


def test_it_prints_as_an_alignment():
    assert str(core.align(["kitten", "sitting"], gap=0.1)) == "kitten-\nsitting"
    found = core.align([["<b>", "\x1b[2J", "猫"], ["<b>", "猫", "end"]])
    assert str(found) == "<b>  '\\x1b[2J'  猫  -\n<b>  -          猫  end"
    assert repr(found).startswith("Alignment of 2 sequences in 4 rows, with score 2\n<b>")
    assert "<b>" not in found._repr_html_()
    long = core.align([range(300), range(300)])
    assert max(map(len, str(long).splitlines())) <= 100
    assert repr(long).endswith("and 100 more rows")


@pytest.mark.parametrize(
    ("sequences", "options", "message"),
    [
        ("ab", {}, "list of sequences"),
        (["a", "b", "c"], {"gap": -11}, "is a cost"),
        (["ab"], {}, "two or more"),
        (["a", "b", "c"], {"local": True}, "for two sequences"),
        (["a", "b"], {"local": True, "free_ends": True}, "choose"),
        (["a", "b"], {"score": 3}, "function or a mapping"),
        (["a", "b"], {"score": lambda *_: np.nan}, "gave NaN"),
        (["a", "b"], {"extend": np.nan}, "extend must be finite"),
        ([range(8000)] * 3, {}, "the limit is"),
    ],
)
def test_bad_arguments(sequences, options, message):
    with pytest.raises(ValueError, match=message):
        core.align(sequences, **options)
