"""Segments: their quality with the saved weights, and their speed beside Vecalign's.

The saved weights were fitted on textberg and mac;
bench/fitting/fit_segments.py has the unseen figures.
"""

import random
from functools import partial

import pytest
from nltk.translate.gale_church import align_blocks
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

import paraext
from bench import corpora, processes
from bench.data import read_records
from bench.linked import stories as stories_of
from bench.segment_data import errors_left, gold_pairs, strict_f1, with_gaps
from tests.edits import edited, rightly_named

SETS = "textberg", "mac"
SMALL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LEXICAL = {"preset": "bitext", "similarity": "lexical"}


def predict_segments(golds, **options):
    """Align each gold pair's texts. Returns, for each, a score by segment."""
    results = paraext.Pipeline(**options).align_groups(enumerate(gold.texts for gold in golds))
    return [
        {
            (tuple(segment.a.sentences), tuple(segment.b.sentences)): segment.score
            for segment in result.segments
        }
        for result in results
    ]


def gale_church(gold):
    """Segment by Gale and Church's constants, and the ratio of the two documents' lengths."""
    a, b = ([len(text) for text in texts] for texts in gold.texts)
    links = align_blocks([size * sum(b) / sum(a) for size in a], b)
    ends = [[i for i, _ in links], [len(a) + j for _, j in links]]
    parts = connected_components(coo_array(([1] * len(links), ends), [len(a + b)] * 2))[1]
    sides = parts[: len(a)], parts[len(a) :]
    segments = (tuple(tuple((labels == k).nonzero()[0]) for labels in sides) for k in set(parts))
    return set(filter(all, segments))


@pytest.mark.parametrize("name", SETS)
def test_with_the_encoder(data, figure, name):
    golds = gold_pairs(data, name)
    segments = predict_segments(golds, preset="bitext")
    figure(
        f"{name}, strict F1",
        strict_f1(golds, segments),
        least={"textberg": 0.91, "mac": 0.93}[name],
    )
    figure(
        f"{name}, errors without the lowest tenth",
        errors_left(golds, segments),
        most={"textberg": 0.65, "mac": 0.55}[name],
    )


@pytest.mark.parametrize("name", SETS)
def test_without_a_model(data, figure, name):
    golds = gold_pairs(data, name)
    ours = strict_f1(golds, predict_segments(golds, **LEXICAL))
    theirs = strict_f1(golds, map(gale_church, golds))
    figure(f"{name}, no model, strict F1", ours, least={"textberg": 0.87, "mac": 0.85}[name])
    figure(f"{name}, no model, above Gale–Church", ours - theirs, least=0.08)


def test_a_preface_and_a_missing_part(data, figure):
    mac = gold_pairs(data, "mac")
    golds = [with_gaps(gold, mac[k - 1], k % 2) for k, gold in enumerate(mac)]
    whole = strict_f1(mac, predict_segments(mac, **LEXICAL))
    loss = whole - strict_f1(golds, predict_segments(golds, **LEXICAL))
    figure("mac, no model, F1 lost to a preface and a gap", loss, most=0.05)


def test_translations_into_one_language(data, figure):
    golds = gold_pairs(data, "bible")[200:]
    segments = zip(golds, predict_segments(golds, segments=True), strict=True)
    same = [gold.same_events(segment) for gold, of_pair in segments for segment in of_pair]
    figure("bible, segments that join the same verses", sum(same) / len(same), least=0.97)


def test_a_book_without_a_model(data, release, tmp_path, figure):
    books = [
        {"doc": language, "sentences": corpora.read_lines(data, f"nt.{language}")}
        for language in ("en", "de")
    ]
    options = "-o", "run", "--preset", "bitext", "--similarity", "lexical"
    path = corpora.write(tmp_path / "books.jsonl", books)
    align = partial(processes.paraext, "align", path, *options)
    ours, theirs = processes.best(3, align, partial(align, program=release))
    figure("a book with no model, times the release", theirs.seconds / ours.seconds, least=0.8)


def test_beside_vecalign(data, tmp_path, figure, note):
    """With the small encoder, since Vecalign takes a quarter of an hour with the default."""
    path = data / "sentences/textberg.jsonl"
    golds = gold_pairs(data, "textberg")
    options = "-o", tmp_path / "run", "--preset", "bitext", "--encoder", SMALL
    ours = processes.paraext("align", path, *options)
    theirs = processes.python("-m", "bench.speed.vecalign", path, SMALL, tmp_path / "theirs.jsonl")
    f1 = [
        strict_f1(
            golds, [{tuple(tuple(r[s]["sentences"]) for s in "ab") for r in read_records(output)}]
        )
        for output in (tmp_path / "run/segments.jsonl", tmp_path / "theirs.jsonl")
    ]
    note(f"textberg with {SMALL}: {ours}, F1 {f1[0]:.3f}; sentweave: {theirs}, F1 {f1[1]:.3f}")
    figure("segments, times sentweave", theirs.seconds / ours.seconds, least=3)
    figure("strict F1 above sentweave's", f1[0] - f1[1], least=0)


def test_diff_on_seeded_edits(data, figure):
    stories = [group.documents[0].sentences for group in stories_of(data, fitted=False)]
    long = [
        [text for story in stories[k : k + 5] for text in story] for k in range(0, len(stories), 5)
    ]
    counts = [
        rightly_named(old, *edited(random.Random(k), old, long[k - 1][:]))
        for k, old in enumerate(long)
    ]
    right, total = map(sum, zip(*counts, strict=True))
    figure(f"diff, the share of {total} changes that get their kind", right / total, least=0.95)
