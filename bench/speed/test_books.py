"""Two translations of one book, beside Vecalign."""

from functools import cache

import pytest
from threadpoolctl import threadpool_limits

import paraext
from bench import corpora
from bench.quality.link_quality import encode, vecalign
from paraext.matching import windows
from paraext.model.documents import make_group


@cache
def encoded_books(data):
    """Return the two books as a group with vectors, and the second's true partners."""
    first, second, partners = corpora.books(data)
    documents = {"a": first, "b": second}
    return make_group("books", documents, encode(documents)), partners


def linked_pairs(documents, similarity):
    """Align two documents, and return the links as pairs of indices."""
    links = paraext.align(documents, similarity=similarity).links
    return {(link.a.sentence, link.b.sentence) for link in links}


@pytest.mark.parametrize("runner", ["paraext", "paraext, from the text", "sentweave"])
def test_books(race, data, note, monkeypatch, runner):
    """The first and the last get the same vectors. Each has one thread."""
    monkeypatch.setattr("paraext.pipeline.usable_cores", lambda: 1)
    group, partners = encoded_books(data)
    function, target = {
        "paraext": (lambda: linked_pairs(group, "vec"), None),
        "paraext, from the text": (lambda: linked_pairs(corpora.books(data)[:2], "static"), None),
        "sentweave": (lambda: {(a[1], b[1]) for a, b, _ in vecalign(group)}, 5),
    }[runner]
    with threadpool_limits(1):
        links = race("two books", runner, function, target, rounds=2)
    right = len(links & {(k, index) for index, k in enumerate(partners)})
    note(f"Books, {runner}: precision {right / len(links):.3f}, recall {right / len(partners):.3f}")


def test_windows_agree_with_the_whole_matrix(data, monkeypatch, figure):
    documents = corpora.books(data, 3_000)[:2]
    banded = linked_pairs(documents, "static")
    monkeypatch.setattr(windows, "WHOLE", 10**9)
    whole = linked_pairs(documents, "static")
    figure(
        "links that windows share with the whole",
        len(banded & whole) / len(banded | whole),
        least=0.99,
    )
