"""BLEU beside sacreBLEU, and the HMM beside eflomal, on one thread each."""

import os

import numpy as np
import pytest
from sacrebleu.metrics import BLEU

from bench.data import parse_pharaoh, read_records, word_scores
from paraext.matching.bleu import Bleu
from paraext.model.batches import Batch
from paraext.model.sentences import Sentence
from paraext.text.tokens import tokenise
from paraext.words.training import train


@pytest.mark.parametrize("runner", ["paraext", "sacreBLEU"])
def test_bleu(race, data, runner):
    """The peer scores each pair one way; paraext scores both and takes the mean.

    As sacreBLEU intends, the peer counts each reference's n-grams once, and keeps them.
    """
    documents = read_records(data / "sentences/squality.jsonl")
    texts = [text for document in documents for text in document["sentences"]][:700]

    def ours():
        scores = Bleu(Batch.of(list(map(Sentence, texts))))(slice(None), slice(None))
        return scores[np.triu_indices(len(texts), 1)]

    def theirs():
        scores = []
        for index, text in enumerate(texts):
            peer = BLEU(smooth_method="add-k", effective_order=True, references=[[text]])
            scores += [peer.corpus_score([other], None).score for other in texts[:index]]
        return scores

    job = "BLEU, all pairs of 700 sentences"
    if runner == "paraext":
        scores = race(job, runner, ours)
    else:
        scores = race(job, runner, theirs, target=100, rounds=1)
    assert len(scores) == 244_650


ERRORS = {}


@pytest.mark.parametrize("runner", ["paraext", "eflomal"])
def test_word_alignment(race, note, data, tmp_path, runner):
    """From lines of text to links for all of them, in both directions."""
    gold = read_records(data / "words/hansards-en-fr.jsonl")
    english, french = (
        (data / f"words/hansards-train.{language}").read_text(encoding="utf-8").split("\n")[:-1]
        for language in ("en", "fr")
    )

    def ours():
        pairs = [(tokenise(a), tokenise(b)) for a, b in zip(english, french, strict=True)]
        links = train(pairs).link([(pair["a"], pair["b"]) for pair in gold] + pairs)
        return [of_pair.pairs.tolist() for of_pair in links[: len(gold)]]

    def theirs():
        from eflomal import Aligner

        os.environ["OMP_NUM_THREADS"] = "1"
        a, b = ([" ".join(pair[side]) for pair in gold] for side in "ab")
        files = tmp_path / "forward", tmp_path / "backward"
        Aligner(n_samplers=1).align(a + english, b + french, *map(str, files))
        forward, backward = (
            parse_pharaoh(file.read_text().split("\n")[: len(gold)]) for file in files
        )
        return [set(x) & set(y) for x, y in zip(forward, backward, strict=True)]

    function, target = (ours, None) if runner == "paraext" else (theirs, 3)
    links = race("word alignment, 25,000 pairs", runner, function, target, rounds=1)
    ERRORS[runner] = word_scores(gold, links)[1]
    note(f"Alignment error rate, {runner}: {ERRORS[runner]:.3f}")
    assert ERRORS["paraext"] <= ERRORS[runner] + 0.02
