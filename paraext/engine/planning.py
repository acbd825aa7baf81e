"""From settings to a plan. This is the one place that reads the names of components."""

import importlib.util
import logging
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from paraext.base.arrays import Floats
from paraext.base.devices import CPU
from paraext.base.errors import InputError
from paraext.coref import rules
from paraext.coref.replacements import Resolver
from paraext.encoders import Encoder
from paraext.encoders.builtin import BuiltinEncoder
from paraext.encoders.choosing import load_encoder, load_multilingual
from paraext.encoders.function import FunctionEncoder
from paraext.encoders.hub import DEFAULT_ENCODER
from paraext.encoders.static import StaticEncoder
from paraext.engine.limits import check_size
from paraext.engine.models import Given, Lazy, Source
from paraext.engine.plan import (
    Aligner,
    Cutting,
    Judging,
    Matcher,
    Matching,
    Parser,
    Plan,
    Segmenter,
    Similarity,
    Syntax,
    WordLinking,
)
from paraext.engine.settings import Settings
from paraext.fragments.rules import RULES
from paraext.matching import baselines, msa, posterior, similarity
from paraext.matching.bleu import Bleu
from paraext.meaning import Judge
from paraext.meaning.cross import CrossEncoders
from paraext.meaning.head import Head
from paraext.model.batches import Batch
from paraext.model.results import Alignment
from paraext.model.sentences import Pair
from paraext.network.reading import Network, builtin_network
from paraext.parsing.spacy_parser import SpacyParser, english_model
from paraext.text.tokens import tokenise
from paraext.words import training, vec
from paraext.words.bitext import parallel_lines
from paraext.words.hmm import WordModel
from paraext.words.links import WordLinks

log = logging.getLogger("paraext")
OfTexts = Callable[[Batch], similarity.Comparison]
WITHOUT_VECTORS: dict[str, OfTexts] = {"lexical": similarity.lexical, "bleu": Bleu}
WEIGHTS = {"static": "static", "lexical": "lexical", "bleu": "lexical"}


def make_plan(settings: Settings, command: str, *, parsed: bool = False) -> Plan:
    """The plan of one of STAGES' commands. `parsed` says that the input brings its own parses."""
    stages = settings.stages(command)
    record = settings.record(*stages)
    encoder, table = encoder_from(settings.encoder, settings.device), _table(settings)
    builtin = Lazy(BuiltinEncoder)
    matching = words = judging = cutting = network = None
    notes: list[str] = []
    if "sentences" in stages:
        matching = _matching(settings, table if settings.similarity == "static" else encoder)
        if settings.preset == "bitext":
            notes.append(_bitext_note(settings, matching))
        record["min_score"] = matching.min_score
    if "words" in stages:
        sources: dict[str, Source[Encoder]] = {"builtin": builtin, "static": table}
        if callable(settings.encoder):  # A caller's function gives no word vectors.
            sources["vec"] = encoder_from(DEFAULT_ENCODER, settings.device)
        words = _word_linking(settings, sources.get(str(settings.aligner), encoder))
    if "meaning" in stages:
        record["judge"], judging = _judging(settings)
    if words and (words.encoder is builtin or (judging and _head_judges(settings))):
        network = Lazy(builtin_network)
    if "fragments" in stages:
        rule, lowest = RULES[settings.fragments], settings.min_fragment_score
        syntax = make_syntax(settings, parses=rule.parses, parsed=parsed, network=network)
        cutting = Cutting(rule, rule.min_score if lowest is None else lowest, syntax)
        record["min_fragment_score"] = cutting.min_score
        record["coref"] = record["coref"] or ("rules" if syntax.resolver else "none")
    encoders = [part.encoder for part in (matching, words) if part and part.encoder]
    english = settings.encoder == DEFAULT_ENCODER or builtin in encoders
    stanza = cutting and "stanza" in (settings.parser, settings.coref)
    on_torch = set(encoders) - {table, builtin} or stanza or record.get("judge") == "cross"
    if settings.device != CPU and not on_torch:
        log.warning("these settings run no torch model, so --device changes nothing")
    used = table if table in encoders else None
    return Plan(matching, words, judging, cutting, english, record, tuple(notes), used, network)


def encoder_from(source: Any, device: str) -> Source[Encoder]:
    if callable(source):
        return Given(FunctionEncoder(source))
    return Lazy(load_encoder, os.fspath(source), device, files=(Path(source),))


def _table(settings: Settings) -> Source[Encoder]:
    if callable(source := settings.encoder):
        if settings.similarity == "static":
            raise InputError("the static table is made from a model, not from a function")
        source = DEFAULT_ENCODER
    return Lazy(StaticEncoder, os.fspath(source), files=(Path(source),))


def _matching(settings: Settings, encoder: Source[Encoder]) -> Matching:
    kind, method, bitext = settings.similarity, settings.method, settings.preset == "bitext"
    compare: Similarity
    of_texts: OfTexts | None = (
        partial(similarity.custom, function=kind) if callable(kind) else WITHOUT_VECTORS.get(kind)
    )
    if method == "random":
        of_texts = baselines.coin
    elif bitext and method == "segments" and kind in WITHOUT_VECTORS:
        of_texts = similarity.unread
    if of_texts:
        compare = partial(_without_vectors, of_texts)
    else:
        alone = partial(similarity.vec, centring=similarity.CENTRING * (method == "posterior"))
        compare = {"static": similarity.static, "hybrid": similarity.hybrid}.get(kind, alone)
        compare = similarity.across_languages if bitext and kind == "vec" else compare

    weights = "hybrid" if callable(kind) else WEIGHTS.get(kind, "hybrid")
    # Each method, and its default lowest score.
    methods: dict[str, tuple[Matcher | None, float]] = {
        "segments": (None, 0.0),
        "posterior": (partial(posterior.posterior, model=weights), posterior.THRESHOLD),
        "msa": (
            partial(_without_text, partial(msa.msa, gap=settings.gap)),
            0.02 if kind == "bleu" else 0.3,
        ),
        "cluster": (partial(_without_text, baselines.cluster), 0.0),
        "random": (partial(_without_text, baselines.above), 0.5),
    }
    matcher, default = methods[method]
    lowest = default if settings.min_score is None else settings.min_score
    check = partial(check_size, method=method)
    named = not (of_texts or kind == "static" or callable(settings.encoder))
    if inner := bitext and named:
        source = settings.encoder
        encoder = Lazy(load_multilingual, os.fspath(source), settings.device, files=(Path(source),))
    own_means = callable(kind) or (not of_texts and settings.encoder != DEFAULT_ENCODER)
    segmenting = _segmenter(settings), inner, bitext or own_means
    return Matching(None if of_texts else encoder, compare, matcher, lowest, check, *segmenting)


def _segmenter(settings: Settings) -> Segmenter | None:
    if not settings.segments:
        return None
    from paraext.segments import segmenters

    if settings.preset != "bitext":
        return segmenters.of_retellings
    by_words = settings.similarity in WITHOUT_VECTORS
    return segmenters.by_lexicon if by_words else segmenters.of_translations


def _bitext_note(settings: Settings, matching: Matching) -> str:
    if matching.inner:
        note = f"the languages are compared by the encoder {os.fspath(settings.encoder)}"
    elif settings.similarity in WITHOUT_VECTORS:
        note = "the languages are compared without a model: by lengths, names and a learnt lexicon"
        if not importlib.util.find_spec("sentence_transformers"):
            note += "; with paraext[torch], a multilingual encoder does better"
    else:
        note = "the languages are compared by the similarity or the vectors that were given"
    log.info(note)
    return note


def _without_text(match: Callable[..., Alignment], *arguments: Any) -> Alignment:
    return match(*arguments[:-1])


def _without_vectors(compare: OfTexts, batch: Batch, _: Floats | None) -> similarity.Comparison:
    return compare(batch)


def _word_linking(settings: Settings, encoder: Source[Encoder]) -> WordLinking:
    if callable(settings.aligner):
        return WordLinking(None, partial(_without_model, settings.aligner), None, trains=False)
    if settings.aligner != "hmm":
        align = partial(vec.align_words, aligner=settings.aligner)
        return WordLinking(encoder, partial(_without_model, align), None, trains=False)
    aligner: Aligner = partial(_with_model, settings.symmetrisation)
    model, files = None, settings.word_files
    if settings.word_model:
        model = Lazy(WordModel.load, settings.word_model, files=files)
    elif settings.train:
        model = Lazy(_trained, settings.train, settings.encoding, files=files)
    return WordLinking(None, aligner, model, model is None, files)


def _judging(settings: Settings) -> tuple[str, Judging]:
    """Choose the judges, and name the last."""
    name = settings.judge or ("head" if _head_judges(settings) else "links")
    if name == "head" and not _head_judges(settings):
        raise InputError("the head judges with the builtin aligner or the default encoder only")
    judges: list[Source[Judge]] = [Lazy(Head)] if _head_judges(settings) else []
    if name == "cross":
        judges.append(Lazy(CrossEncoders, settings.device))
    return name, Judging("hmm" if callable(settings.aligner) else settings.aligner, tuple(judges))


def _head_judges(settings: Settings) -> bool:
    """Whether the head is a judge. Like the built-in aligner and MiniLM, it knows English only."""
    default_encoder = settings.encoder == DEFAULT_ENCODER or callable(settings.encoder)
    from_minilm = settings.aligner in ("vec", "static") and default_encoder
    return settings.judge != "links" and (settings.aligner == "builtin" or from_minilm)


def _without_model(
    align: Callable[[list[Pair]], list[WordLinks]], pairs: list[Pair], _: WordModel | None
) -> list[WordLinks]:
    return align(pairs)


def _with_model(symmetrisation: str, pairs: list[Pair], model: WordModel | None) -> list[WordLinks]:
    assert model
    return model.link(((a.forms, b.forms) for a, b in pairs), symmetrisation)


def _trained(paths: tuple[Path, Path], encoding: str) -> WordModel:
    model = training.train((tokenise(a), tokenise(b)) for a, b in parallel_lines(paths, encoding))
    if not model.vocabulary:
        raise InputError("the files to train on have no pair of lines with text")
    return model


def make_syntax(
    settings: Settings,
    *,
    parses: bool = True,
    parsed: bool = False,
    network: Source[Network] | None = None,
) -> Syntax:
    """Choose the parser and the resolver.

    `parses` says that more than the resolver reads the parses, and `parsed` that the input brings
    its own. `network` is given where later stages use the built-in network's word vectors.
    """
    files = (settings.stanza_models,) if settings.stanza_models else ()
    folder = str(settings.stanza_models) if files else None
    parser: Source[Parser] = Lazy(builtin_network)
    if settings.parser == "spacy":
        parser = Lazy(english_model)
    elif settings.parser == "stanza":
        parser = Lazy(_stanza_parser, folder, settings.device, files=files)
    elif hasattr(settings.parser, "pipe_names"):
        parser = Given(SpacyParser(settings.parser))
    elif callable(settings.parser):
        parser = Given(settings.parser)
    coref = settings.coref or ("rules" if parses else "none")
    resolver: Source[Resolver] | None = None
    if coref == "stanza":
        resolver = Lazy(_stanza_resolver, folder, settings.device, files=files)
    elif coref != "none":
        resolver = Given(coref if callable(coref) else rules.resolve)
    return Syntax(
        parser,
        resolver,
        preload=(parses or resolver is not None) and not parsed,
        reach=rules.REACH if coref == "rules" else None,
        network=network if settings.parser == "builtin" else None,
    )


def _stanza_parser(folder: str | None, device: str) -> Parser:
    from paraext.parsing.stanza_parser import StanzaParser

    return StanzaParser(folder, device)


def _stanza_resolver(folder: str | None, device: str) -> Resolver:
    from paraext.coref.stanza_coref import StanzaResolver

    return StanzaResolver(folder, device)
