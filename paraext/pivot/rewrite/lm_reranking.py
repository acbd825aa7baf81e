"""The paper's ranking in a sentence: the paraphrase probability, times a language model's score."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from paraext.model.sentences import Sentence, WordSpan
from paraext.pivot.lookup.entries import Entries, passes_substring_filter
from paraext.pivot.options import QueryOptions
from paraext.pivot.rewrite.language_models import LanguageModel
from paraext.pivot.rewrite.substitution import Edit, substitute
from paraext.pivot.store import Store
from paraext.pivot.syntax.constituency import Node
from paraext.pivot.syntax.labels import table_labels
from paraext.text.tokens import text_of


def likeliest_edits(
    store: Store,
    options: QueryOptions,
    sentence: Sentence,
    tree: Node | None,
    span: WordSpan,
    limit: int,
) -> list[Edit]:
    """Substitute the span's likeliest paraphrases, and score each edit by its probability.

    With a `tree`, only the labels that the span has in it count.
    """
    phrase = text_of(sentence.forms[slice(*span)])
    labels = table_labels(store.about, tree, *span) if tree else None
    entries = Entries(store, phrase, labels).likeliest(None, mean=options.constraint == "average")
    wanted = (
        entry
        for entry in entries
        if passes_substring_filter(options.substrings, phrase, entry.text)
    )
    edits = []
    for entry in islice(wanted, limit):
        new = substitute(store, sentence, span, entry.text)
        edits.append(Edit(span, entry.text, entry.label, new, False, entry.probability))
    return edits


def rerank(model: LanguageModel | None, edits: list[Edit]) -> Iterator[Edit]:
    """Multiply each score by its sentence's probability, relative to the likeliest sentence's."""
    logs = np.array([model(edit.sentence.forms) if model else 0.0 for edit in edits])
    for edit, log_probability in zip(edits, logs, strict=True):
        yield edit._replace(score=edit.score * np.exp(log_probability - logs.max()))
