from itertools import pairwise

import numpy as np
import pytest

from paraext import _terms
from paraext._memo import BytesMemo
from paraext.base import simd
from paraext.text.chunks import Ragged, end_to_end, number_chunks


def rows_of(ragged):
    return [ragged.values[start:end].tolist() for start, end in pairwise(ragged.starts)]


def random_rows(rng, count, below):
    sizes = rng.integers(0, 6, count)
    return Ragged(rng.integers(0, below, sizes.sum(), np.int32), np.cumsum([0, *sizes]))


@pytest.mark.parametrize(("rounds", "longest"), [(100, 12), (1, 60_000)])
def test_chunks_are_numbered_as_split_finds_them(rng, rounds, longest):
    letters = np.frombuffer(b"abcdefg\xc3\x00 \t\n", np.uint8)
    for _ in range(rounds):
        texts = [rng.choice(letters, rng.integers(longest)).tobytes() for _ in range(6)]
        ragged, distinct = number_chunks(end_to_end(texts))
        chunks = distinct.listed()
        assert chunks == list(dict.fromkeys(chunk for text in texts for chunk in text.split()))
        assert [[chunks[k] for k in row] for row in rows_of(ragged)] == [t.split() for t in texts]
    assert longest < 100 or len(chunks) > 8192  # The hash table has grown.


@pytest.mark.parametrize("capacity", [1, 7, 1000])
def test_a_memo_answers_as_its_function_does(rng, capacity):
    asked = []

    def doubled(key):
        asked.append(key)
        return key[1:] * 2 * len(key)

    memo = BytesMemo(doubled, capacity)
    for _ in range(30):
        keys = [
            bytes(rng.integers(0, 2, rng.integers(0, 9)).tolist()) for _ in range(rng.integers(40))
        ]
        assert end_to_end(keys).mapped(memo).listed() == [key[1:] * 2 * len(key) for key in keys]
    assert (len(asked) == len(set(asked))) == (capacity == 1000)


def test_rows_compose(rng):
    for _ in range(50):
        outer, inner = random_rows(rng, 5, 7), random_rows(rng, 7, 9)
        named = ([value for k in row for value in rows_of(inner)[k]] for row in rows_of(outer))
        assert rows_of(outer.through(inner, 9)) == [list(dict.fromkeys(row)) for row in named]


@pytest.mark.usefixtures("each_instruction_set")
def test_pooling_sums_weighted_rows(rng):
    for _ in range(30):
        table = rng.integers(-127, 128, (7, rng.integers(1, 70)), np.int8)
        weights, ragged = rng.random(7, np.float32), random_rows(rng, 5, 7)
        expected = [
            [sum(float(weights[k]) * column[k] for k in row) for column in table.T.tolist()]
            for row in rows_of(ragged)
        ]
        found = _terms.pool(*ragged, table, weights, simd.AVX2)
        np.testing.assert_allclose(found, expected, atol=1e-3)


def test_chosen_parts_are_joined(rng):
    for _ in range(50):
        parts = [rng.bytes(size) for size in rng.integers(0, 5, 6)]
        chosen = rng.integers(0, 6, rng.integers(0, 9), np.int32)
        assert _terms.join(*end_to_end(parts), chosen) == b"".join(parts[k] for k in chosen)
