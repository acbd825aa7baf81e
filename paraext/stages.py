"""From settings to the stages that do the work. A model loads once, when it is first needed."""

import logging
import os
import threading
import uuid
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

import numpy as np

from paraext import similarity
from paraext.bleu import Bleu
from paraext.coref import rules
from paraext.coref.crossing import across
from paraext.coref.replacements import Replacement, Resolver, replace_pronouns
from paraext.documents import checked_vectors
from paraext.encoder import DEFAULT_ENCODER, Encoder
from paraext.errors import InputError
from paraext.fragments import phrase, smoothing, vp
from paraext.fragments.spans import Match, Rule
from paraext.matching import baselines, msa, posterior
from paraext.parsing import spacy_parser
from paraext.results import Alignment
from paraext.sentences import Pair, Sentence
from paraext.settings import Settings
from paraext.tokens import tokenise
from paraext.trees import Parse
from paraext.words import training, vec
from paraext.words.bitext import WordPair, parallel_lines
from paraext.words.hmm import WordModel
from paraext.words.links import WordLinks

log = logging.getLogger("paraext")
T = TypeVar("T")
Parser = Callable[[Sequence[Sentence]], list[Parse]]

RULES: dict[str, Rule] = {
    "vp": vp.vp,
    "chunk": smoothing.chunk,
    "lcs": smoothing.lcs,
    "ngram": smoothing.ngram,
}
DEFAULT_RULE, PARSER_FREE_RULE = "phrase", "ngram"
MOST_WORDS = 1000


class Stages:
    """`parsed` says that the input brings its own parses."""

    def __init__(self, settings: Settings, *, parsed: bool = False) -> None:
        self.settings, self.parsed = settings, parsed
        self.notes: list[str] = []
        self._loaded: dict[str, Any] = {}
        self._lock = threading.RLock()
        self._identity = uuid.uuid4().hex

    def __reduce__(self) -> tuple[Any, ...]:
        """Without the models. A process that gets the same stages again keeps those it loaded."""
        return _revived, (self._identity, self.settings, self.parsed, self._loaded.get("rule"))

    # What the settings come to

    @property
    def rule(self) -> str:
        return self._once("rule", self._choose_rule)

    @property
    def coref(self) -> Any:
        return self.settings.coref or ("none" if self.rule == PARSER_FREE_RULE else "rules")

    @property
    def min_score(self) -> float:
        if self.settings.min_score is not None:
            return self.settings.min_score
        if self.settings.method == "msa":
            return 0.02 if self.settings.similarity == "bleu" else 0.3
        return {"posterior": posterior.THRESHOLD, "cluster": 0.0, "random": 0.5}[
            self.settings.method
        ]

    @property
    def min_fragment_score(self) -> float:
        if self.settings.min_fragment_score is not None:
            return self.settings.min_fragment_score
        return phrase.THRESHOLD if self.rule == "phrase" else 0.0

    @property
    def trains_on_input(self) -> bool:
        settings = self.settings
        return settings.aligner == "hmm" and not (settings.train or settings.word_model)

    def _encodes(self, *, sentences: bool, words: bool) -> bool:
        """Whether a job with these stages needs the ONNX encoder."""
        settings = self.settings
        compares = settings.method != "random" and settings.similarity in ("hybrid", "vec")
        own = sentences and compares and not callable(settings.encoder)
        return own or (words and settings.aligner == "vec")

    def english_only(self, *, sentences: bool, words: bool, fragments: bool) -> str:
        """Those of a job's stages that know no other language, in words."""
        default = self.settings.encoder == DEFAULT_ENCODER
        encoder = default and self._encodes(sentences=sentences, words=words)
        named = "the default encoder (--similarity lexical and --aligner hmm do without it)"
        return ", and ".join([named] * encoder + ["the cutting of fragments"] * fragments)

    def _choose_rule(self) -> str:
        """Only defaults give way to the parser-free rule."""
        settings = self.settings
        asked = settings.fragments or settings.parser or settings.coref not in (None, "none")
        if asked or self.parsed or spacy_parser.installed():
            return settings.fragments or DEFAULT_RULE
        self.notes.append(f"{spacy_parser.MISSING}. Until then, fragments are parser-free n-grams.")
        log.warning(self.notes[-1])
        return PARSER_FREE_RULE

    # Models

    def _once(self, name: str, load: Callable[[], T]) -> T:
        with self._lock:
            if name not in self._loaded:
                self._loaded[name] = load()
            loaded: T = self._loaded[name]
            return loaded

    @property
    def encoder(self) -> Encoder:
        """A caller's function gives no word vectors, so with one these come from the default."""
        source = DEFAULT_ENCODER if callable(self.settings.encoder) else self.settings.encoder
        return self._once("encoder", lambda: Encoder(os.fspath(source)))

    @property
    def parser(self) -> Parser:
        return self._once("parser", self._load_parser)

    @property
    def resolver(self) -> Resolver:
        return self._once("resolver", self._load_resolver)

    @property
    def word_model(self) -> WordModel:
        return self._once("word model", self._load_word_model)

    def _load_parser(self) -> Parser:
        if self.settings.parser == "stanza":
            from paraext.parsing.stanza_parser import StanzaParser

            return StanzaParser(self._stanza_folder)
        return (
            self.settings.parser if callable(self.settings.parser) else spacy_parser.SpacyParser()
        )

    def _load_resolver(self) -> Resolver:
        if self.coref == "stanza":
            from paraext.coref.stanza_coref import StanzaResolver

            return StanzaResolver(self._stanza_folder)
        return self.coref if callable(self.coref) else rules.resolve

    @property
    def _stanza_folder(self) -> str | None:
        return str(self.settings.stanza_models) if self.settings.stanza_models else None

    def _load_word_model(self) -> WordModel:
        if self.settings.word_model:
            return WordModel.load(self.settings.word_model)
        lines = parallel_lines(self.settings.train or (), self.settings.encoding)
        model = training.train((tokenise(a), tokenise(b)) for a, b in lines)
        if not model.vocabulary:
            raise InputError("the files to train on have no pair of lines with text")
        return model

    def load(self, *, sentences: bool = True, fragments: bool) -> dict[str, str]:
        """Load the models that a job needs, and name their revisions."""
        models: dict[str, object] = {}
        settings = self.settings
        if fragments:
            parses = self.rule != PARSER_FREE_RULE or self.coref != "none"
            if settings.parser or (parses and not self.parsed):
                models["parser"] = self.parser
            if self.coref == "stanza":
                models["coref"] = self.resolver
            if settings.train or settings.word_model:
                _ = self.word_model
        if self._encodes(sentences=sentences, words=fragments):
            models["encoder"] = self.encoder
        return {name: getattr(model, "revision", "custom") for name, model in models.items()}

    # The stages, in order

    def compare(self, sentences: list[Sentence], *, fragments: bool) -> similarity.Comparison:
        if self.settings.method == "random":
            return baselines.coin(sentences)
        kind = self.settings.similarity
        if callable(kind):
            return similarity.custom(sentences, kind)
        if kind in ("lexical", "bleu"):
            return Bleu(sentences) if kind == "bleu" else similarity.lexical(sentences)
        if any(sentence.vector is None for sentence in sentences):
            if callable(self.settings.encoder):
                texts = [sentence.text for sentence in sentences]
                vectors = checked_vectors(self.settings.encoder(texts), len(texts))
                for sentence, vector in zip(sentences, vectors, strict=True):
                    sentence.vector = vector
            else:
                self.encoder.encode(sentences, words=fragments and self.settings.aligner == "vec")
        if kind == "hybrid":
            return similarity.hybrid(sentences)
        return similarity.vec(sentences, centred=self.settings.method == "posterior")

    def match(self, compare: similarity.Comparison, lengths: list[int]) -> Alignment:
        if self.settings.method == "posterior":
            model = "lexical" if self.settings.similarity in ("lexical", "bleu") else "hybrid"
            return posterior.posterior(compare, lengths, self.min_score, model)
        if self.settings.method == "msa":
            return msa.msa(compare, lengths, self.min_score, self.settings.gap)
        method = baselines.cluster if self.settings.method == "cluster" else baselines.above
        return method(compare, lengths, self.min_score)

    def parse(self, sentences: list[Sentence]) -> None:
        if bare := [sentence for sentence in sentences if not hasattr(sentence, "parse")]:
            for sentence, parse in zip(bare, self.parser(bare), strict=True):
                sentence.parse = parse

    def resolve(self, document: list[Sentence]) -> list[Replacement]:
        self.parse(document)
        return self.resolver(document)

    def analyse(self, documents: list[list[Sentence]], pairs: list[Pair]) -> None:
        """Parse what the fragment rule and the resolver need, and replace the pronouns."""
        linked = members(pairs)
        if self.coref != "none":
            needed = set(linked)
            for document in documents:
                if not needed.isdisjoint(document):
                    replace_pronouns(document, self.resolve(document))
        elif self.rule != PARSER_FREE_RULE:
            self.parse(linked)

    def link_words(self, pairs: list[Pair], model: WordModel | None = None) -> list[WordLinks]:
        """`model` is the one trained on the input, where the settings ask for that."""
        short = [pair for pair in pairs if max(len(side.words) for side in pair) <= MOST_WORDS]
        if callable(self.settings.aligner):
            found = self.settings.aligner(short)
        elif self.settings.aligner == "hmm":
            found = (model or self.word_model).link(forms(short), self.settings.symmetrisation)
        else:
            if bare := [s for s in members(short) if s.word_vectors is None]:
                self.encoder.encode(bare, words=True)
            found = vec.align_words(short)
        links = dict(zip(short, found, strict=True))
        return [links.get(pair) or _unlinked(pair) for pair in pairs]

    def cut(self, pair: Pair, links: WordLinks) -> tuple[Pair, list[Match]]:
        """The two sentences as they read within this link, and their fragments."""
        if max(len(side.words) for side in pair) > MOST_WORDS:
            return pair, []
        lowest = self.min_fragment_score
        if self.rule != "phrase":
            return pair, sorted(m for m in RULES[self.rule](*pair, links) if m.score >= lowest)
        if self.coref != "none":
            pair = across(*pair, links)
        return pair, sorted(phrase.phrase(*pair, links, lowest))


_REVIVED: dict[str, Stages] = {}
_REVIVING = threading.Lock()


def _revived(identity: str, settings: Settings, parsed: bool, rule: str | None) -> Stages:
    with _REVIVING:
        stages = _REVIVED.pop(identity, None) or Stages(settings, parsed=parsed)
        _REVIVED[identity], stages._identity = stages, identity
        if len(_REVIVED) > 2:
            del _REVIVED[next(iter(_REVIVED))]
    if rule:
        stages._loaded.setdefault("rule", rule)
    return stages


def members(pairs: list[Pair]) -> list[Sentence]:
    """Each sentence of the pairs, once."""
    return list(dict.fromkeys(sentence for pair in pairs for sentence in pair))


def forms(pairs: Iterable[Pair]) -> Iterable[WordPair]:
    return ((a.forms, b.forms) for a, b in pairs)


def _unlinked(pair: Pair) -> WordLinks:
    a, b = (np.full(len(side.words), -1.0) for side in pair)
    return WordLinks(np.empty((0, 2), np.int64), np.empty(0), a, b)
