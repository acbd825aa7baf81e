"""From settings to the stages that do the work. A model loads once, when it is first needed."""

import logging
import os
import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from paraext import similarity
from paraext.encoder import Encoder
from paraext.fragments import smoothing, vp
from paraext.fragments.spans import Match, Rule
from paraext.matching import msa
from paraext.parsing import spacy_parser
from paraext.results import Alignment
from paraext.sentences import Pair, Sentence
from paraext.settings import Settings
from paraext.trees import Parse
from paraext.words import vec
from paraext.words.links import WordLinks

log = logging.getLogger("paraext")
T = TypeVar("T")
Parser = Callable[[Sequence[Sentence]], list[Parse]]

RULES: dict[str, Rule] = {"vp": vp.vp, "ngram": smoothing.ngram}
DEFAULT_RULE, PARSER_FREE_RULE = "vp", "ngram"


class Stages:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.notes: list[str] = []
        self._loaded: dict[str, Any] = {}
        self._lock = threading.RLock()

    def __reduce__(self) -> tuple[Any, ...]:
        return Stages, (self.settings,)

    def _once(self, name: str, load: Callable[[], T]) -> T:
        with self._lock:
            if name not in self._loaded:
                self._loaded[name] = load()
            loaded: T = self._loaded[name]
            return loaded

    @property
    def encoder(self) -> Encoder:
        return self._once("encoder", lambda: Encoder(os.fspath(self.settings.encoder)))

    @property
    def parser(self) -> Parser:
        given = self.settings.parser
        return self._once(
            "parser", lambda: given if callable(given) else spacy_parser.SpacyParser()
        )

    @property
    def rule(self) -> str:
        """The fragment rule. Only the default gives way to the parser-free one."""
        return self._once("rule", self._choose_rule)

    def _choose_rule(self) -> str:
        if self.settings.fragments or self.settings.parser or spacy_parser.installed():
            return self.settings.fragments or DEFAULT_RULE
        self.notes.append(f"{spacy_parser.MISSING}. Until then, fragments are parser-free n-grams.")
        log.warning(self.notes[-1])
        return PARSER_FREE_RULE

    @property
    def parses(self) -> bool:
        return self.rule != PARSER_FREE_RULE

    def load(self, *, fragments: bool) -> dict[str, str]:
        """Load the models that a job needs, and name their revisions."""
        models: dict[str, object] = {}
        if fragments and (self.parses or self.settings.parser):
            models["parser"] = self.parser
        if self.settings.similarity == "vec" or (fragments and self.settings.aligner == "vec"):
            models["encoder"] = self.encoder
        return {name: getattr(model, "revision", "custom") for name, model in models.items()}

    def compare(self, sentences: list[Sentence], *, fragments: bool) -> similarity.Comparison:
        if callable(self.settings.similarity):
            return similarity.custom(sentences, self.settings.similarity)
        self.encoder.encode(sentences, words=fragments and self.settings.aligner == "vec")
        return similarity.vec(sentences)

    def match(self, compare: similarity.Comparison, lengths: list[int]) -> Alignment:
        threshold = self.settings.min_score
        threshold = msa.THRESHOLD if threshold is None else threshold
        return msa.msa(compare, lengths, threshold, self.settings.gap)

    def parse(self, sentences: list[Sentence]) -> None:
        if self.parses:
            for sentence, parse in zip(sentences, self.parser(sentences), strict=True):
                sentence.parse = parse

    def link_words(self, pairs: list[Pair]) -> list[WordLinks]:
        if callable(self.settings.aligner):
            return list(self.settings.aligner(pairs))
        if bare := [s for s in members(pairs) if s.word_vectors is None]:
            self.encoder.encode(bare, words=True)
        return vec.align_words(pairs)

    def cut(self, pairs: list[Pair], links: list[WordLinks]) -> list[list[Match]]:
        rule = RULES[self.rule]
        return [sorted(rule(a, b, words)) for (a, b), words in zip(pairs, links, strict=True)]


def members(pairs: list[Pair]) -> list[Sentence]:
    """Each sentence of the pairs, once."""
    return list(dict.fromkeys(sentence for pair in pairs for sentence in pair))
