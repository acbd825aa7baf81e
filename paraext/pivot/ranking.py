"""The hybrid ranking: the counts behind a paraphrase, joined with the encoder's similarity."""

from collections.abc import Sequence

import numpy as np

from paraext.base.arrays import Floats
from paraext.base.weights import Features
from paraext.encoders import Encoder
from paraext.fragments.vetoes import contradict
from paraext.model.batches import Batch
from paraext.model.sentences import Sentence
from paraext.pivot.candidates import Candidate


def pool(top: int) -> int:
    """How many of the best supported candidates the encoder sees."""
    return min(max(4 * top, 100), top + 1000)


def similarities(encoder: Encoder, text: str, others: Sequence[str]) -> Floats:
    sentences = [Sentence(own) for own in (text, *others)]
    vectors = encoder.encode(Batch.of(sentences), words=False).sentences
    cosines: Floats = vectors[1:] @ vectors[0]
    return cosines


def features(encoder: Encoder, phrase: str, count: int, found: Sequence[Candidate]) -> Features:
    own, others = Sentence(phrase), [Sentence(candidate.text) for candidate in found]
    support, counts = np.array([(candidate.support, candidate.seen) for candidate in found]).T
    content = np.array([sum(other.content) for other in others]) - sum(own.content)
    extra = np.array([len(other.words) for other in others]) - len(own.words) - content
    return {
        "similarity": similarities(encoder, phrase, [candidate.text for candidate in found]),
        "forward": np.log(support / count + 1e-4),
        "backward": np.log(support / counts + 1e-4),
        "support": np.log(support + 0.1),
        "indirect": np.array([not candidate.probability for candidate in found], float),
        "inflection": np.array([own.stems == other.stems for other in others], float),
        "content words added": np.maximum(content, 0),
        "content words lost": np.maximum(-content, 0),
        "stop words changed": np.abs(extra),
        "other length": (content + extra != 0).astype(float),
        "contradiction": np.array([contradict(own.forms, other.forms) for other in others], float),
    }
