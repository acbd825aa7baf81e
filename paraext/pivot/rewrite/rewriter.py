"""Rewriting a sentence: from a table's paraphrases to the rewrites that are worth showing."""

from collections.abc import Sequence
from functools import cached_property
from itertools import compress
from pathlib import Path

import numpy as np

from paraext.base.errors import InputError
from paraext.model.results import NO_LABEL, Relation
from paraext.model.sentences import Sentence, WordSpan
from paraext.pivot.lookup.meaning_check import MeaningCheck
from paraext.pivot.options import QueryOptions
from paraext.pivot.records import Rewrite, round_score
from paraext.pivot.rewrite import gpt2
from paraext.pivot.rewrite.diversity import combine_edits, joint_score
from paraext.pivot.rewrite.edit_scores import rescore_edits, score_proposals
from paraext.pivot.rewrite.filters import names_in, tags_agree
from paraext.pivot.rewrite.language_models import Arpa, LanguageModel, Trigrams
from paraext.pivot.rewrite.lm_reranking import likeliest_edits, rerank
from paraext.pivot.rewrite.proposals import PER_ASKED_PHRASE, Proposer
from paraext.pivot.rewrite.substitution import Edit, substitute
from paraext.pivot.store import Store
from paraext.pivot.syntax.constituency import Node, tags_of
from paraext.pivot.syntax.inflection import mend_article
from paraext.pivot.syntax.parsers import TreeParser, tree_parser
from paraext.text.tokens import forms_of, text_of
from paraext.weights import Features

DEFAULT_MIN_SCORE = 0.5  # For the hybrid ranking.
MIN_SCORE_ALONE = 0.45  # A paraphrase that scores less out of context is not tried in the sentence.


class Rewriter:
    """The rewriting of sentences with one table. Models load when they are first needed."""

    def __init__(self, store: Store, options: QueryOptions, check: MeaningCheck) -> None:
        self._store = store
        self._options = options
        self._check = check
        self._propose = Proposer(store, options, check)
        self._hybrid = options.ranking == "hybrid"
        lm = options.lm or "gpt2"
        self._neural = lm == "gpt2" or (lm not in ("table", "none") and Path(lm).is_dir())
        if self._neural and options.lm and not self._hybrid:
            raise InputError(f"lm {lm} needs the hybrid ranking; use table, none or an ARPA file")
        default = DEFAULT_MIN_SCORE if self._hybrid else 0.0
        self._min_score = default if options.min_score is None else options.min_score

    def rewrite_phrase(
        self, sentence: Sentence, phrase: str, span: WordSpan, top: int
    ) -> list[Rewrite]:
        """List the best rewrites of the phrase at this span, or of a part of it."""
        rewrites = []
        for edit in self._best_edits(sentence, span, top)[:top]:
            paraphrase = _whole_paraphrase(sentence, span, edit)
            score, text = round_score(edit.score), edit.sentence.text
            rewrites.append(
                Rewrite(phrase, paraphrase, edit.label, score, text, relation=edit.relation)
            )
        return rewrites

    def rewrite_sentence(self, sentence: Sentence, top: int) -> list[Rewrite]:
        """List varied rewrites of any of the sentence's words, the best first."""
        # A paraphrase probability does not say whether an edit is right, so such edits stay single.
        min_joint_score = self._min_score if self._hybrid else np.inf
        by_text: dict[str, Rewrite] = {}
        for edits in combine_edits(self._best_edits(sentence, None, top), min_joint_score):
            rewrite = self._apply_edits(sentence, edits)
            by_text.setdefault(rewrite.sentence, rewrite)
            if len(by_text) == top:
                break
        return sorted(by_text.values(), key=lambda rewrite: -rewrite.score)

    def _apply_edits(self, sentence: Sentence, edits: Sequence[Edit]) -> Rewrite:
        """Make one rewrite of edits that are in the order of the sentence."""
        new = edits[-1].sentence
        for edit in reversed(edits[:-1]):
            new = substitute(self._store, new, edit.span, edit.paraphrase)
        start, end = edits[0].span[0], edits[-1].span[1]
        new_end = end + len(new.words) - len(sentence.words)
        return Rewrite(
            phrase=sentence.text[slice(*sentence.offsets(start, end))],
            paraphrase=new.text[slice(*new.offsets(start, new_end))],
            label=edits[0].label if len(edits) == 1 else NO_LABEL,
            score=round_score(joint_score(edits)),
            sentence=new.text,
            relation=_joint_relation(edits),
        )

    def _best_edits(self, sentence: Sentence, span: WordSpan | None, top: int) -> list[Edit]:
        """List the edits that score well enough, of one span or of any, the best first."""
        tree = self.parse(sentence)
        if self._hybrid:
            edits, features = self.hybrid_edits(sentence, tree, span, top)
            if edits and self._gpt2:
                edits = rescore_edits(self._gpt2, sentence, edits, features, self._min_score)
        else:
            edits = self._probability_edits(sentence, tree, span, top)
        edits = [edit for edit in edits if edit.score >= self._min_score]
        edits.sort(key=lambda edit: -edit.score)
        if edits and not self._hybrid:
            checked = self._check([(sentence, edit.sentence) for edit in edits])
            edits = list(compress(edits, ~checked.has_conflict))
        return self.keep_agreeing(tree, edits) if self._hybrid else edits

    def parse(self, sentence: Sentence) -> Node | None:
        """Return the sentence's tree, or None where its labels constrain nothing."""
        if not self._store.has_labels or self._options.constraint == "extraction":
            return None
        return self._parser([sentence])[0]

    def _probability_edits(
        self, sentence: Sentence, tree: Node | None, asked: WordSpan | None, top: int
    ) -> list[Edit]:
        """Score edits as the paper does, of the span `asked` about or of all without a name."""
        if asked:
            spans = [asked]
        else:
            tags = tags_of(tree) if tree else None
            spans = self._propose.spans(sentence)
            spans = [span for span in spans if not names_in(sentence, tags, span)]
        limit = max(top, PER_ASKED_PHRASE)
        edits: list[Edit] = []
        for span in spans:
            if likeliest := likeliest_edits(
                self._store, self._options, sentence, tree, span, limit
            ):
                edits += rerank(self._ngram_model, likeliest)
        return edits

    def hybrid_edits(
        self, sentence: Sentence, tree: Node | None, span: WordSpan | None, top: int
    ) -> tuple[list[Edit], Features]:
        """Propose edits and score them without GPT-2, and return their features too."""
        least = min(MIN_SCORE_ALONE, self._min_score)
        proposals = [
            proposal
            for proposal in self._propose(sentence, tree, span, top)
            if proposal.alone.score >= least and not proposal.alone.has_conflict
        ]
        return score_proposals(
            self._store, self._check, self._ngram_model, sentence, tree, proposals
        )

    def keep_agreeing(self, tree: Node | None, edits: list[Edit]) -> list[Edit]:
        """Parse the new sentences, and keep the edits whose tags agree with the old `tree`'s."""
        if not tree:
            return edits
        new_trees = self._parser([edit.sentence for edit in edits])
        return [
            edit
            for edit, new_tree in zip(edits, new_trees, strict=True)
            if tags_agree(tree, new_tree, *edit.span, inside=not edit.by_rule)
        ]

    @property
    def _parser(self) -> TreeParser:
        kind = "stanza" if self._store.about["settings"]["parser"] == "stanza" else "builtin"
        return tree_parser(kind, self._options.stanza_models)

    @cached_property
    def _ngram_model(self) -> LanguageModel | None:
        """The n-gram model that `lm` names. Beside GPT-2, it is the table's trigrams."""
        name = self._options.lm
        if name == "none":
            return None
        return Trigrams(self._store) if self._neural or name == "table" else Arpa(Path(str(name)))

    @cached_property
    def _gpt2(self) -> gpt2.Gpt2 | None:
        """The neural model, if `lm` asks for it."""
        if not self._neural:
            return None
        name = self._options.lm
        return gpt2.load(Path(name) if name and name != "gpt2" else None)


def _whole_paraphrase(sentence: Sentence, span: WordSpan, edit: Edit) -> str:
    """Return what the span becomes, where the edit may change only a part of it."""
    before = sentence.forms[span[0] : edit.span[0]]
    after = sentence.forms[edit.span[1] : span[1]]
    if not (before or after or edit.by_rule):
        return edit.paraphrase
    before = forms_of(mend_article(" ".join([*before, ""]), edit.paraphrase))
    return text_of([*before, *forms_of(edit.paraphrase), *after])


def _joint_relation(edits: Sequence[Edit]) -> Relation | None:
    """Return the relation that the edits share, equivalent ones aside, or else "other"."""
    relations = {edit.relation for edit in edits}
    unequal = relations - {"equivalent"} or relations
    return unequal.pop() if len(unequal) == 1 else "other"
