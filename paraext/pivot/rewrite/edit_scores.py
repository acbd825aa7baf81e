"""Judging edits in their sentence: the chance that each keeps its meaning and grammar."""

from collections.abc import Sequence
from math import log
from typing import NamedTuple

import numpy as np

from paraext.base.arrays import Floats, unit_rows
from paraext.meaning.chances import IRRELEVANT, relations_of
from paraext.model.results import Relation
from paraext.model.sentences import Sentence, WordSpan
from paraext.pivot.lookup.hybrid_ranking import count_features
from paraext.pivot.lookup.meaning_check import Checker
from paraext.pivot.phrases import CLOSING, OPENING, phrase_hash
from paraext.pivot.rewrite import substitution as rewriting
from paraext.pivot.rewrite.language_models import LanguageModel
from paraext.pivot.rewrite.proposals import Proposal
from paraext.pivot.store import Store
from paraext.pivot.syntax.constituency import Node, tags_of
from paraext.text.tokens import forms_of
from paraext.weights import Features, fitted, log_odds, logistic

THRESHOLD = 0.5
NEAR = 2  # Words on each side, whose vectors show whether the edit disturbs them.
GOVERNED = "IN", "TO", "RP"


class Edit(NamedTuple):
    """`paraphrase` takes the place of the `span`, and that gives the `sentence`."""

    span: WordSpan
    paraphrase: str
    label: str
    sentence: Sentence
    by_rule: bool
    score: float = 0
    relation: Relation | None = None


def edited(store: Store, sentence: Sentence, span: WordSpan, paraphrase: str) -> Sentence:
    spellings = store.spellings(forms_of(paraphrase))
    return Sentence(rewriting.substituted(sentence, *span, paraphrase, spellings))


def judged(
    store: Store,
    check: Checker,
    fluency: LanguageModel | None,
    sentence: Sentence,
    tree: Node | None,
    proposals: Sequence[Proposal],
) -> tuple[list[Edit], Features]:
    """One edit for each new sentence, with the features that its score is from."""
    distinct: dict[tuple[str, ...], tuple[Proposal, Sentence]] = {}
    for own in sorted(proposals, key=lambda own: -own.alone.score):
        new = edited(store, sentence, own.span, own.alone.found.text)
        distinct.setdefault(tuple(new.forms), (own, new))
    distinct.pop(tuple(sentence.forms), None)
    if not distinct:
        return [], {}
    proposals, news = zip(*distinct.values(), strict=True)
    spans = [_changed(sentence.forms, new.forms) for new in news]
    checked = check([(sentence, new) for new in news], spans)
    gains = np.zeros(len(news))
    if fluency:
        gains += np.array([fluency(new.forms) for new in news]) - fluency(sentence.forms)
    likeness = np.array(
        [_likeness(*pair, *own) for pair, own in zip(checked.pairs, spans, strict=True)]
    )
    sizes = np.array([(x[1] - x[0], y[1] - y[0]) for x, y in spans])
    features = {
        "alone": log_odds(np.array([own.alone.score for own in proposals])),
        **count_features([own.alone.found for own in proposals]),
        "lemma": np.array([own.alone.found.route == "lemma" for own in proposals], float),
        "rule": np.array([own.alone.found.route == "rule" for own in proposals], float),
        "contradiction": np.array([own.alone.contradiction for own in proposals]),
        **_words(store, sentence, news, spans),
        "fluency lost": np.clip(-gains, 0, 12),
        "fluency gained": np.clip(gains, 0, 12),
        "strayed": np.log(np.maximum(1 - checked.cosines, 0) * len(sentence.words) + 0.02),
        "equivalent": log_odds(checked.chances[:, 0]),
        "irrelevant": log_odds(checked.chances[:, IRRELEVANT]),
        "likeness": likeness[:, 0],
        "disturbance": np.log(np.maximum(1 - likeness[:, 1], 0) + 0.002),
        "size": np.log(sizes.max(1)),
        "other size": (sizes[:, 0] != sizes[:, 1]).astype(float),
        **_syntax([*tags_of(tree), ""] if tree else [""] * (len(sentence.words) + 1), spans),
    }
    scores = logistic(fitted("pivot, in a sentence"), features).tolist()
    rest = zip(proposals, news, scores, relations_of(checked.chances), strict=True)
    edits = [
        Edit(
            span,
            alone.found.text,
            alone.found.label,
            new,
            alone.found.route == "rule",
            score,
            relation,
        )
        for (span, alone), new, score, relation in rest
    ]
    return edits, features


def _changed(old: list[str], new: list[str]) -> tuple[WordSpan, WordSpan]:
    """The least that differs, but for articles before it, with a word at least on each side."""
    most, start, tail = min(len(old), len(new)) - 1, 0, 0
    while tail < most and old[-1 - tail] == new[-1 - tail]:
        tail += 1
    while start + tail < most and (
        old[start] == new[start] or {old[start], new[start]} == {"a", "an"}
    ):
        start += 1
    return (start, len(old) - tail), (start, len(new) - tail)


def _likeness(a: Sentence, b: Sentence, x: WordSpan, y: WordSpan) -> tuple[float, float]:
    """The cosine of the two spans, and the mean one of the words around them."""
    old, new = a.word_vectors, b.word_vectors
    assert old is not None and new is not None
    spans = unit_rows(np.stack([old[slice(*x)].sum(0), new[slice(*y)].sum(0)]))

    def around(vectors: Floats, span: WordSpan) -> Floats:
        return np.vstack([vectors[: span[0]][-NEAR:], vectors[span[1] :][:NEAR]])

    near = (around(old, x) * around(new, y)).sum(1)
    return float(spans[0] @ spans[1]), float(near.mean()) if len(near) else 1.0


def _words(
    store: Store, old: Sentence, news: Sequence[Sentence], spans: list[tuple[WordSpan, WordSpan]]
) -> Features:
    """Common, short words have many senses. `company` is how new ones suit those around."""

    def count(*forms: str) -> int:
        return sum(store.ngrams([phrase_hash(forms)]).values())

    def affinity(a: str, b: str) -> float:
        by_chance = count(a) * count(b) / max(store.about["counts"]["words"], 1)
        return log((count(a, b) + 0.5) / (by_chance + 0.5))

    rows = []
    for new, (x, y) in zip(news, spans, strict=True):
        a, b, padded = old.forms[slice(*x)], new.forms[slice(*y)], [OPENING, *new.forms, CLOSING]
        company = sum(affinity(*padded[edge : edge + 2]) for edge in y)
        rows.append((company, log(count(*a[:3]) + 1), log(len("".join(b))), a[-1][:4] == b[-1][:4]))
    names = "company", "common", "letters", "same root"
    return dict(zip(names, np.array(rows, float).T, strict=True))


def _syntax(tags: list[str], spans: list[tuple[WordSpan, WordSpan]]) -> Features:
    """Verbs choose their prepositions, and a noun beside another is often part of a term."""
    rows = [
        (
            any(tag.startswith("VB") for tag in tags[start:end]),
            tags[end - 1].startswith(("JJ", "RB")),
            tags[end] in GOVERNED,
            tags[end - 1].startswith("NN") and "NN" in (tags[start - 1][:2], tags[end][:2]),
        )
        for (start, end), _ in spans
    ]
    names = "verb", "modifier", "governs", "compound"
    return dict(zip(names, np.array(rows, float).T, strict=True))
