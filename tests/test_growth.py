"""Large input: the work that it takes, and that threads change nothing. The texts are made up."""

import tracemalloc

import numpy as np
import pytest

import paraext
from paraext.matching.windows import windows
from paraext.text import splitting
from tests.helpers import contents
from tests.runs.corpora import corpus_records
from tests.test_posterior import TALES


def test_the_band_between_unrelated_documents_grows_with_their_length():
    def cells(length):
        def compare(rows, columns):
            return np.zeros([len(range(2 * length)[span]) for span in (rows, columns)], np.float32)

        found = windows(compare, slice(0, length), slice(length, 2 * length))
        return sum((w.rows.stop - w.rows.start) * (w.columns.stop - w.columns.start) for w in found)

    assert cells(50_000) < 13 * cells(5_000)


@pytest.mark.parametrize("sentence", ["他走进了房间。", 'He said "no" to "it". ', "It rained. "])
def test_a_long_paragraph_is_split_by_windows(monkeypatch, sentence):
    sizes, split = [], splitting.sentencex.get_sentence_boundaries
    watched = lambda code, text: sizes.append(len(text)) or split(code, text)  # noqa: E731
    monkeypatch.setattr(splitting.sentencex, "get_sentence_boundaries", watched)
    text = sentence * 3000
    assert [text[a:b] for a, b in splitting.split_sentences(text)] == [sentence.strip()] * 3000
    assert max(sizes) <= splitting.WINDOW and sum(sizes) < 2 * len(text)


@pytest.mark.parametrize(
    "unit",
    ['"Come, number {}. It is late. We must go." Tom nodded. ', "Mr. Li met Dr. Jo no. {} and "],
)
def test_windows_change_no_boundary(monkeypatch, unit):
    text = "".join(map(unit.format, range(900)))
    found = splitting.split_sentences(text)
    monkeypatch.setattr(splitting, "WINDOW", len(text))
    assert found == splitting.split_sentences(text)


def test_a_pair_of_very_long_sentences_takes_little_memory():
    first, second = (
        " ".join(text for tale in TALES.values() for text in tale[k].sentences) for k in (0, 1)
    )
    assert min(len(first.split()), len(second.split())) > 250
    paraext.extract([["We ran."], ["We raced."]], preset="fast")
    tracemalloc.start()
    found = paraext.extract([[first], [second]], preset="fast", min_score=0.01).fragments
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found and peak < 100e6


@pytest.mark.parametrize(
    "shape", [{"documents": 2, "length": 2000}, {"documents": 25, "length": 90}]
)
def test_threads_change_no_byte(cli, jsonl, tmp_path, shape):
    corpus = jsonl(*corpus_records(1, **shape))
    for workers in "1", "3":
        cli("align", corpus, "-o", tmp_path / workers, "--workers", workers)
    assert contents(tmp_path / "1") == contents(tmp_path / "3")
    assert contents(tmp_path / "1")["links.jsonl"].count(b"\n") > 1900
