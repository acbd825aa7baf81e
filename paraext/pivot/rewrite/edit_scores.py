"""Scoring edits in their sentence: the probability that each keeps its meaning and grammar.

`score_proposals` scores them all. `rescore_edits` scores the promising ones again, with what a
neural language model adds.
"""

from collections.abc import Sequence
from math import log

import numpy as np

from paraext.base.arrays import Floats, unit_rows
from paraext.meaning.chances import IRRELEVANT, relations_of
from paraext.model.sentences import Sentence, WordSpan
from paraext.pivot.lookup.hybrid_ranking import count_features, route_features
from paraext.pivot.lookup.meaning_check import MeaningCheck
from paraext.pivot.phrases import SENTENCE_END, SENTENCE_START, phrase_hash
from paraext.pivot.rewrite.gpt2 import Gpt2, Tokens
from paraext.pivot.rewrite.language_models import LanguageModel
from paraext.pivot.rewrite.proposals import Proposal
from paraext.pivot.rewrite.substitution import Edit, substitute
from paraext.pivot.store import Store
from paraext.pivot.syntax.constituency import Node, tags_of
from paraext.text.tokens import plain
from paraext.weights import Features, load_weights, log_odds, logistic

CONTEXT_WORDS = 2  # On each side. Their vectors show whether the edit disturbs them.
PREPOSITION_TAGS = "IN", "TO", "RP"
MIN_RESCORED = 0.1  # The score from which GPT-2 reads an edit.
# GPT-2's windows are cut at multiples of TOKENS_BEFORE, so that a sentence's edits share prefixes.
TOKENS_BEFORE = 32
TOKENS_AFTER = 8
MAX_WINDOW_TOKENS = 200
GPT2_BATCH_SIZE = 12
Change = tuple[WordSpan, WordSpan]  # The words that differ, in the old sentence and in the new.


def score_proposals(
    store: Store,
    check: MeaningCheck,
    ngram_model: LanguageModel | None,
    sentence: Sentence,
    tree: Node | None,
    proposals: Sequence[Proposal],
) -> tuple[list[Edit], Features]:
    """Make and score one edit for each distinct new sentence that has no conflict with the old.

    Returns their features too.
    """
    distinct: dict[tuple[str, ...], tuple[Proposal, Sentence]] = {}
    for proposal in sorted(proposals, key=lambda proposal: -proposal.alone.score):
        new = substitute(store, sentence, proposal.span, proposal.alone.candidate.text)
        distinct.setdefault(tuple(new.forms), (proposal, new))
    distinct.pop(tuple(sentence.forms), None)
    if not distinct:
        return [], {}
    proposals, new_sentences = zip(*distinct.values(), strict=True)
    candidates = [proposal.alone.candidate for proposal in proposals]
    changes = [_changed_spans(sentence.forms, new.forms) for new in new_sentences]
    judgements = check([(sentence, new) for new in new_sentences], changes)
    gains = np.zeros(len(new_sentences))
    if ngram_model:
        new_logs = np.array([ngram_model(new.forms) for new in new_sentences])
        gains += new_logs - ngram_model(sentence.forms)
    span_cosines, context_cosines = np.array(
        [_cosines(*pair, *change) for pair, change in zip(judgements.pairs, changes, strict=True)]
    ).T
    sizes = np.array([[end - start for start, end in change] for change in changes])
    tags = tags_of(tree) if tree else [""] * len(sentence.words)
    features = {
        "alone": log_odds(np.array([proposal.alone.score for proposal in proposals])),
        **count_features(candidates),
        **route_features(candidates, ["lemma", "rule"]),
        "contradiction": np.array([proposal.alone.contradiction for proposal in proposals]),
        **_word_features(store, sentence, new_sentences, changes),
        "fluency lost": np.clip(-gains, 0, 12),
        "fluency gained": np.clip(gains, 0, 12),
        "strayed": np.log(np.maximum(1 - judgements.cosines, 0) * len(sentence.words) + 0.02),
        "equivalent": log_odds(judgements.probabilities[:, 0]),
        "irrelevant": log_odds(judgements.probabilities[:, IRRELEVANT]),
        "likeness": span_cosines,
        "disturbance": np.log(np.maximum(1 - context_cosines, 0) + 0.002),
        "size": np.log(sizes.max(1)),
        "other size": (sizes[:, 0] != sizes[:, 1]).astype(float),
        **_syntax_features(tags, changes),
    }
    scores = logistic(load_weights("pivot, in a sentence"), features).tolist()
    relations = relations_of(judgements.probabilities)
    edits = [
        Edit(
            span=proposals[k].span,
            paraphrase=candidate.text,
            label=candidate.label,
            sentence=new_sentences[k],
            by_rule=candidate.route == "rule",
            score=scores[k],
            relation=relations[k],
        )
        for k, candidate in enumerate(candidates)
        if not judgements.has_conflict[k]
    ]
    return edits, {name: values[~judgements.has_conflict] for name, values in features.items()}


def _changed_spans(old: list[str], new: list[str]) -> Change:
    """Find the least that differs, but for articles before it, with at least a word a side."""
    most = min(len(old), len(new)) - 1
    start = tail = 0
    while tail < most and old[-1 - tail] == new[-1 - tail]:
        tail += 1
    while start + tail < most and (
        old[start] == new[start] or {old[start], new[start]} == {"a", "an"}
    ):
        start += 1
    return (start, len(old) - tail), (start, len(new) - tail)


def _cosines(a: Sentence, b: Sentence, span_a: WordSpan, span_b: WordSpan) -> tuple[float, float]:
    """Return the cosine of the two spans, and the mean one of the words around them."""
    old, new = a.word_vectors, b.word_vectors
    assert old is not None and new is not None
    sums = unit_rows(np.stack([old[slice(*span_a)].sum(0), new[slice(*span_b)].sum(0)]))

    def around(vectors: Floats, span: WordSpan) -> Floats:
        start, end = span
        return np.vstack([vectors[:start][-CONTEXT_WORDS:], vectors[end:][:CONTEXT_WORDS]])

    context = (around(old, span_a) * around(new, span_b)).sum(1)
    return float(sums[0] @ sums[1]), float(context.mean()) if len(context) else 1.0


def _word_features(
    store: Store, old: Sentence, new_sentences: Sequence[Sentence], changes: list[Change]
) -> Features:
    """Describe the changed words. Common, short ones have many senses.

    "company" is how well the new words suit their neighbours.
    """

    def count(*forms: str) -> int:
        return sum(store.ngram_counts([phrase_hash(forms)]).values())

    def mutual_information(a: str, b: str) -> float:
        by_chance = count(a) * count(b) / max(store.about["counts"]["words"], 1)
        return log((count(a, b) + 0.5) / (by_chance + 0.5))

    rows = []
    for new, (old_span, new_span) in zip(new_sentences, changes, strict=True):
        a, b = old.forms[slice(*old_span)], new.forms[slice(*new_span)]
        padded = [SENTENCE_START, *new.forms, SENTENCE_END]
        company = sum(mutual_information(*padded[edge : edge + 2]) for edge in new_span)
        same_root = a[-1][:4] == b[-1][:4]
        rows.append((company, log(count(*a[:3]) + 1), log(len("".join(b))), same_root))
    names = "company", "common", "letters", "same root"
    return dict(zip(names, np.array(rows, float).T, strict=True))


def _syntax_features(tags: list[str], changes: list[Change]) -> Features:
    """Describe the tags in and around each old span.

    Verbs choose their prepositions, and a noun beside another is often part of a term.
    """
    tags = [*tags, ""]  # This stands after the last word and, as tags[-1], before the first.
    rows = [
        (
            any(tag.startswith("VB") for tag in tags[start:end]),
            tags[end - 1].startswith(("JJ", "RB")),
            tags[end] in PREPOSITION_TAGS,
            tags[end - 1].startswith("NN") and "NN" in (tags[start - 1][:2], tags[end][:2]),
        )
        for (start, end), _ in changes
    ]
    names = "verb", "modifier", "governs", "compound"
    return dict(zip(names, np.array(rows, float).T, strict=True))


def rescore_edits(
    model: Gpt2, sentence: Sentence, edits: Sequence[Edit], features: Features, min_score: float
) -> list[Edit]:
    """Score the promising edits anew, from their `features` and GPT-2's, and drop the others."""
    chosen = [k for k, edit in enumerate(edits) if edit.score >= min(MIN_RESCORED, min_score)]
    if not chosen:
        return []
    edits = [edits[k] for k in chosen]
    features = {name: values[chosen] for name, values in features.items()}
    features |= gpt2_features(model, sentence, edits)
    scores = logistic(load_weights("pivot, reread"), features).tolist()
    return [edit._replace(score=score) for edit, score in zip(edits, scores, strict=True)]


def gpt2_features(model: Gpt2, sentence: Sentence, edits: Sequence[Edit]) -> Features:
    """Describe each edit by the log probability that it loses or gains."""

    def tokens_of(text: Sentence) -> Tokens:
        return model.tokens(" ".join(plain(text.cleaned).split()))

    old = tokens_of(sentence)
    edited = [tokens_of(edit.sentence) for edit in edits]
    batches = (edited[k : k + GPT2_BATCH_SIZE] for k in range(0, len(edited), GPT2_BATCH_SIZE))
    gains = np.concatenate([_log_probability_gains(model, old, batch) for batch in batches])
    return {"reads worse": np.clip(-gains, 0, 15), "reads better": np.clip(gains, 0, 15)}


def _log_probability_gains(model: Gpt2, old: Tokens, edited: Sequence[Tokens]) -> np.ndarray:
    """Compare each edited text with the old one, in a window around the change."""
    windows: list[Tokens] = []
    for new in edited:
        head = _common_prefix_length(old, new)
        tail = _common_prefix_length(old[head:][::-1], new[head:][::-1])
        start = max(head // TOKENS_BEFORE - 1, 0) * TOKENS_BEFORE
        for tokens in old, new:
            windows.append(tokens[start : len(tokens) - tail + TOKENS_AFTER][:MAX_WINDOW_TOKENS])
    sums = np.array([logs.sum() for logs in model(windows)], float)
    return np.diff(sums)[::2]


def _common_prefix_length(a: Tokens, b: Tokens) -> int:
    most = min(len(a), len(b))
    return next((k for k in range(most) if a[k] != b[k]), most)
