"""Rewriting a sentence: from a table's proposals to the rewrites that are worth showing."""

import logging
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np

from paraext.base.errors import InputError, ModelError
from paraext.model.results import Relation
from paraext.model.sentences import Sentence, WordSpan
from paraext.pivot.building.phrase_pairs import NO_LABEL
from paraext.pivot.lookup.entries import Entries, is_wanted
from paraext.pivot.lookup.meaning_check import Checker
from paraext.pivot.options import QueryOptions
from paraext.pivot.records import Rewrite, short
from paraext.pivot.rewrite import diversity as varying
from paraext.pivot.rewrite import edit_scores as editing
from paraext.pivot.rewrite import filters as sparing
from paraext.pivot.rewrite import gpt2
from paraext.pivot.rewrite import substitution as rewriting
from paraext.pivot.rewrite.edit_scores import Edit, edited
from paraext.pivot.rewrite.language_models import Arpa, LanguageModel, Trigrams
from paraext.pivot.rewrite.proposals import ASKED, Proposer
from paraext.pivot.rewrite.rereading import reread
from paraext.pivot.store import Store
from paraext.pivot.syntax.constituency import Node, tags_of
from paraext.pivot.syntax.labels import labels_in
from paraext.pivot.syntax.parsers import TreeParser, tree_parser
from paraext.text.tokens import forms_of, text_of
from paraext.weights import Features

log = logging.getLogger("paraext")
HOPELESS = 0.45  # The score of a paraphrase alone, below which it is not tried in the sentence.


class Rewriter:
    def __init__(self, store: Store, options: QueryOptions, check: Checker) -> None:
        self._store, self._options, self._check = store, options, check
        self._propose, self._hybrid = Proposer(store, options, check), options.ranking == "hybrid"
        given, lm = options.min_score, options.lm or "gpt2"
        self._neural = lm == "gpt2" or (lm not in ("table", "none") and Path(lm).is_dir())
        if self._neural and options.lm and not self._hybrid:
            raise InputError(f"lm {lm} needs the hybrid ranking; use table, none or an ARPA file")
        self._lowest = editing.THRESHOLD * self._hybrid if given is None else given

    def of_phrase(self, sentence: Sentence, phrase: str, span: WordSpan, top: int) -> list[Rewrite]:
        found = []
        for own in self._edits(sentence, span, top)[:top]:
            before, after = (
                sentence.forms[span[0] : own.span[0]],
                sentence.forms[own.span[1] : span[1]],
            )
            opening = forms_of(rewriting.with_article(" ".join([*before, ""]), own.paraphrase))
            text = (
                text_of([*opening, *forms_of(own.paraphrase), *after])
                if before or after or own.by_rule
                else own.paraphrase
            )
            found.append(
                Rewrite(
                    phrase,
                    text,
                    own.label,
                    short(own.score),
                    own.sentence.text,
                    relation=own.relation,
                )
            )
        return found

    def of_sentence(self, sentence: Sentence, top: int) -> list[Rewrite]:
        edits, found = self._edits(sentence, None, top), dict[str, Rewrite]()
        # Plain probabilities are no chances of being right, so such edits stay single.
        for chosen in varying.varied(edits, self._lowest if self._hybrid else np.inf):
            own = self._joined(sentence, chosen)
            found.setdefault(own.sentence, own)
            if len(found) == top:
                break
        return sorted(found.values(), key=lambda own: -own.score)

    def _joined(self, sentence: Sentence, edits: Sequence[Edit]) -> Rewrite:
        new = edits[-1].sentence
        for own in reversed(edits[:-1]):
            new = edited(self._store, new, own.span, own.paraphrase)
        start, end = edits[0].span[0], edits[-1].span[1]
        texts = (
            own.text[slice(*own.offsets(start, end + len(own.words) - len(sentence.words)))]
            for own in (sentence, new)
        )
        label, score = NO_LABEL if edits[1:] else edits[0].label, short(varying.chance(edits))
        return Rewrite(next(texts), next(texts), label, score, new.text, relation=_relation(edits))

    def _edits(self, sentence: Sentence, span: WordSpan | None, top: int) -> list[Edit]:
        """The best first."""
        tree = self.tree(sentence)
        if self._hybrid:
            edits, known = self.judged(sentence, tree, span, top)
            if edits and self._reader:
                edits = reread(self._reader, sentence, edits, known, self._lowest)
        else:
            spans = [span] if span else self._nameless(sentence, tree)
            edits = [own for one in spans for own in self._likeliest(sentence, tree, one, top)]
        best = sorted(
            (own for own in edits if own.score >= self._lowest), key=lambda own: -own.score
        )
        return self.agreeing(tree, best) if self._hybrid else best

    def _nameless(self, sentence: Sentence, tree: Node | None) -> list[WordSpan]:
        tags, spans = tags_of(tree) if tree else None, self._propose.spans(sentence)
        return [own for own in spans if not sparing.names(sentence, tags, own)]

    def tree(self, sentence: Sentence) -> Node | None:
        bare = self._store.about["settings"]["labels"] == "none"
        return (
            None
            if bare or self._options.constraint == "extraction"
            else self._parser([sentence])[0]
        )

    def judged(
        self, sentence: Sentence, tree: Node | None, span: WordSpan | None, top: int
    ) -> tuple[list[Edit], Features]:
        least = min(HOPELESS, self._lowest)
        tried = [
            own for own in self._propose(sentence, tree, span, top) if own.alone.score >= least
        ]
        return editing.judged(self._store, self._check, self._fluency, sentence, tree, tried)

    def agreeing(self, tree: Node | None, edits: list[Edit]) -> list[Edit]:
        if not tree:
            return edits
        trees = zip(edits, self._parser([own.sentence for own in edits]), strict=True)
        return [
            own
            for own, new in trees
            if rewriting.agrees(tree, new, *own.span, inside=not own.by_rule)
        ]

    def _likeliest(
        self, sentence: Sentence, tree: Node | None, span: WordSpan, top: int
    ) -> Iterator[Edit]:
        """The paper's: a probability, times the sentence's own against that of the best."""
        key, options = text_of(sentence.forms[slice(*span)]), self._options
        entries = Entries(
            self._store, key, labels_in(self._store.about, tree, *span) if tree else None
        )
        every = entries.likeliest(None, mean=options.constraint == "average")
        wanted = (own for own in every if is_wanted(options.substrings, key, own.text))
        found = list(islice(wanted, max(top, ASKED)))
        news = [edited(self._store, sentence, span, own.text) for own in found]
        gains = np.array([self._fluency(new.forms) if self._fluency else 0.0 for new in news])
        for own, new, gain in zip(found, news, gains, strict=True):
            yield Edit(
                span, own.text, own.label, new, False, own.probability * np.exp(gain - gains.max())
            )

    @property
    def _parser(self) -> TreeParser:
        kind = "stanza" if self._store.about["settings"]["parser"] == "stanza" else "builtin"
        return tree_parser(kind, self._options.stanza_models)

    @cached_property
    def _fluency(self) -> LanguageModel | None:
        if (name := self._options.lm) == "none":
            return None
        return Trigrams(self._store) if self._neural or name == "table" else Arpa(Path(str(name)))

    @cached_property
    def _reader(self) -> gpt2.Gpt2 | None:
        """Only a model that was not named may be missing."""
        if not self._neural:
            return None
        name = self._options.lm
        try:
            return gpt2.load(Path(name) if name and name != "gpt2" else None)
        except ModelError as error:
            if name:
                raise
            log.warning("%s. The table's trigrams stand in, and let more wrong rewrites by", error)
            return None


def _relation(edits: Sequence[Edit]) -> Relation | None:
    relations = {own.relation for own in edits}
    unequal = relations - {"equivalent"} or relations
    return unequal.pop() if len(unequal) == 1 else "other"
