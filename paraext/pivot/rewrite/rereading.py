"""A second look at the hopeful edits: how a neural language model reads them in their sentence."""

from collections.abc import Sequence

import numpy as np

from paraext.model.sentences import Sentence
from paraext.pivot.rewrite.edit_scores import Edit
from paraext.pivot.rewrite.gpt2 import Gpt2, Tokens
from paraext.text.tokens import plain
from paraext.weights import Features, fitted, logistic

HOPEFUL = 0.1  # The score from which an edit is read.
# In tokens. Openings are cut at multiples of BEFORE, so that a sentence's edits share them.
BEFORE, AFTER, LONGEST = 32, 8, 200
AT_A_TIME = 12


def reread(
    model: Gpt2, sentence: Sentence, edits: Sequence[Edit], known: Features, lowest: float
) -> list[Edit]:
    """The hopeful edits, scored anew from what is `known` of them and what the model adds."""
    if not (chosen := [k for k, own in enumerate(edits) if own.score >= min(HOPEFUL, lowest)]):
        return []
    features = {name: values[chosen] for name, values in known.items()}
    features |= readings(model, sentence, [edits[k] for k in chosen])
    scores = logistic(fitted("pivot, reread"), features).tolist()
    return [edits[k]._replace(score=own) for k, own in zip(chosen, scores, strict=True)]


def readings(model: Gpt2, sentence: Sentence, edits: Sequence[Edit]) -> Features:
    old, *news = (
        model.tokens(" ".join(plain(own.cleaned).split()))
        for own in (sentence, *(edit.sentence for edit in edits))
    )
    parts = (_gains(model, old, news[k : k + AT_A_TIME]) for k in range(0, len(news), AT_A_TIME))
    gains = np.concatenate(list(parts))
    return {"reads worse": np.clip(-gains, 0, 15), "reads better": np.clip(gains, 0, 15)}


def _gains(model: Gpt2, old: Tokens, news: Sequence[Tokens]) -> np.ndarray:
    """For each, the log probability that is gained around its change."""
    windows = list[Tokens]()
    for new in news:
        same = _shared(old, new)
        tail = _shared(old[same:][::-1], new[same:][::-1])
        start = max(same // BEFORE - 1, 0) * BEFORE
        windows += (own[start : len(own) - tail + AFTER][:LONGEST] for own in (old, new))
    sums = np.array([own.sum() for own in model(windows)], float)
    return np.diff(sums)[::2]


def _shared(a: Tokens, b: Tokens) -> int:
    """How many tokens they open with alike."""
    most = min(len(a), len(b))
    return next((k for k in range(most) if a[k] != b[k]), most)
