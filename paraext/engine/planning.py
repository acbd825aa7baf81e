"""From settings to a plan: choosing the components that the options name."""

import importlib.util
import logging
import os
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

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
    FragmentStage,
    Matcher,
    MeaningStage,
    Parser,
    Plan,
    Segmenter,
    SentenceStage,
    Similarity,
    Syntax,
    WordStage,
)
from paraext.engine.settings import Settings
from paraext.fragments.rules import RULES
from paraext.matching import baselines, msa, posterior, similarity
from paraext.matching.bleu import Bleu
from paraext.matching.coverage import coverage
from paraext.meaning import Judge
from paraext.meaning.cross import CrossEncoders
from paraext.meaning.head import builtin_head
from paraext.network.reading import Network, builtin_network
from paraext.parsing.spacy_parser import SpacyParser, load_english_parser
from paraext.text.tokens import tokenise
from paraext.words import training
from paraext.words.bitext import parallel_lines
from paraext.words.hmm import WordModel

log = logging.getLogger("paraext")
WITHOUT_VECTORS: dict[str, Similarity] = {"lexical": similarity.lexical, "bleu": Bleu}
# The weights of each similarity's links. Any other takes those of "vec".
LINK_WEIGHTS = {"static": "static", "hybrid": "hybrid", "lexical": "lexical", "bleu": "lexical"}
# An unsure segment of a translation is mostly a right pair with a doubtful boundary.
MIN_TRANSLATED_SEGMENT, MIN_RETOLD_SEGMENT = 0.05, 0.3


def make_plan(settings: Settings, command: str, *, parsed: bool = False) -> Plan:
    """Plan one of the commands in STAGES. `parsed` says that the input brings its own parses."""
    stages = settings.stages(command)
    record = settings.record(*stages)
    encoder = encoder_from(settings.encoder, settings.device)
    table = _static_table(settings)
    builtin = Lazy(BuiltinEncoder)
    sentences = words = meaning = fragments = network = None
    notes: list[str] = []
    if "sentences" in stages:
        sentences = _sentence_stage(settings, table if settings.similarity == "static" else encoder)
        if settings.similarity == "static" and settings.encoder == DEFAULT_ENCODER:
            lexical = _sentence_stage(replace(settings, similarity="lexical"), encoder)
            sentences = replace(sentences, in_other_languages=lexical)
        if settings.translations:
            notes.append(_translation_note(settings, sentences))
        record["min_score"] = sentences.min_score
        if sentences.segmenter:
            record["min_segment_score"] = sentences.min_segment_score
    if "words" in stages:
        by_aligner: dict[str, Source[Encoder]] = {"builtin": builtin, "static": table}
        if callable(settings.encoder):  # A caller's function gives no word vectors.
            by_aligner["vec"] = encoder_from(DEFAULT_ENCODER, settings.device)
        if "learning" not in stages:
            settings = replace(settings, learn="none")
        words = _word_stage(settings, by_aligner.get(str(settings.aligner), encoder))
    if "meaning" in stages:
        record["judge"], meaning = _meaning_stage(settings)
    if meaning or (words and words.encoder is builtin):
        network = Lazy(builtin_network)
    if "fragments" in stages:
        rule = RULES[settings.fragments]
        min_score = settings.min_fragment_score
        syntax = make_syntax(settings, parses=rule.parses, parsed=parsed, network=network)
        fragments = FragmentStage(rule, rule.min_score if min_score is None else min_score, syntax)
        record["min_fragment_score"] = fragments.min_score
        record["coref"] = record["coref"] or ("rules" if syntax.resolver else "none")

    encoders = [stage.encoder for stage in (sentences, words) if stage and stage.encoder]
    uses_stanza = fragments and "stanza" in (settings.parser, settings.coref)
    uses_torch = set(encoders) - {table, builtin} or uses_stanza or record.get("judge") == "cross"
    if settings.device != CPU and not uses_torch:
        log.warning("these settings run no torch model, so --device changes nothing")
    return Plan(
        sentences,
        words,
        meaning,
        fragments,
        english_encoder=settings.encoder == DEFAULT_ENCODER,
        settings=record,
        notes=tuple(notes),
        table=table if table in encoders else None,
        network=network,
        builtin=builtin,
    )


def encoder_from(source: Any, device: str) -> Source[Encoder]:
    """Make an encoder of a caller's function, or of a model's name or folder."""
    if callable(source):
        return Given(FunctionEncoder(source))
    return Lazy(load_encoder, os.fspath(source), device, files=(Path(source),))


def _static_table(settings: Settings) -> Source[Encoder]:
    source = settings.encoder
    if callable(source):
        if settings.similarity == "static":
            raise InputError("the static table is made from a model, not from a function")
        source = DEFAULT_ENCODER
    return Lazy(StaticEncoder, os.fspath(source), files=(Path(source),))


def _sentence_stage(settings: Settings, encoder: Source[Encoder]) -> SentenceStage:
    of_texts = _similarity_of_texts(settings)
    matcher, default_min_score = _matcher(settings)
    runs_a_model = not (of_texts or settings.similarity == "static" or callable(settings.encoder))
    segments_by_words = settings.translations and runs_a_model
    if segments_by_words:
        source = settings.encoder
        encoder = Lazy(load_multilingual, os.fspath(source), settings.device, files=(Path(source),))
    has_other_encoder = not of_texts and settings.encoder != DEFAULT_ENCODER
    stage = SentenceStage(
        encoder=None if of_texts else encoder,
        similarity=of_texts or _similarity_of_vectors(settings),
        matcher=matcher,
        min_score=default_min_score,
        check_size=partial(check_size, method=settings.method),
        segmenter=_segmenter(settings),
        min_segment_score=_min_segment_score(settings),
        segments_by_words=segments_by_words,
        crosses_languages=(
            settings.translations or callable(settings.similarity) or has_other_encoder
        ),
        translations=settings.translations,
        coverage=partial(coverage, model=_link_weights(settings)) if settings.coverage else None,
        synonyms=encoder if settings.similarity == "static" else None,
    )
    return stage if settings.min_score is None else stage.with_min_score(settings.min_score)


def _min_segment_score(settings: Settings) -> float:
    return MIN_TRANSLATED_SEGMENT if settings.translations else MIN_RETOLD_SEGMENT


def _similarity_of_texts(settings: Settings) -> Similarity | None:
    """Choose the similarity, if it is one that needs no vectors."""
    if settings.method == "random":
        return baselines.random_similarity
    if callable(settings.similarity):
        return partial(similarity.custom, function=settings.similarity)
    chosen = WITHOUT_VECTORS.get(settings.similarity)
    if chosen and settings.translations and settings.method == "segments":
        return similarity.zero_similarity  # The segmenter learns a lexicon instead.
    return chosen


def _similarity_of_vectors(settings: Settings) -> Similarity:
    if settings.similarity == "static":
        return similarity.static
    if settings.similarity == "hybrid":
        return similarity.hybrid
    if settings.translations:
        return similarity.across_languages
    centring = similarity.CENTRING if settings.method == "posterior" else 0.0
    return partial(similarity.vec, centring=centring)


def _link_weights(settings: Settings) -> str:
    return LINK_WEIGHTS.get(str(settings.similarity), "vec")


def _matcher(settings: Settings) -> tuple[Matcher | None, float]:
    """Choose the method of matching, and return it with its default lowest score."""
    weights = _link_weights(settings)
    methods: dict[str, tuple[Matcher | None, float]] = {
        "posterior": (partial(posterior.posterior, model=weights), posterior.DEFAULT_MIN_SCORE),
        "segments": (None, _min_segment_score(settings)),
        "msa": (partial(msa.msa, gap=settings.gap), 0.02 if settings.similarity == "bleu" else 0.3),
        "cluster": (baselines.cluster, 0.0),
        "random": (baselines.link_above_threshold, 0.5),
    }
    return methods[settings.method]


def _segmenter(settings: Settings) -> Segmenter | None:
    if not settings.segments:
        return None
    from paraext.segments import segmenters  # SciPy is slow to import.

    if not settings.translations:
        return segmenters.segment_retellings
    if settings.similarity in WITHOUT_VECTORS:
        return segmenters.segment_by_lexicon
    return segmenters.segment_translations


def _translation_note(settings: Settings, stage: SentenceStage) -> str:
    """Log how the languages are compared, and return that for the manifest."""
    if stage.segments_by_words:
        note = f"the languages are compared by the encoder {os.fspath(settings.encoder)}"
    elif settings.similarity in WITHOUT_VECTORS:
        note = "the languages are compared without a model: by lengths, names and a learnt lexicon"
        if not importlib.util.find_spec("sentence_transformers"):
            note += "; with paraext[torch], a multilingual encoder does better"
    else:
        note = "the languages are compared by the similarity or the vectors that were given"
    log.info(note)
    return note


def _word_stage(settings: Settings, encoder: Source[Encoder]) -> WordStage:
    if callable(settings.aligner):
        return WordStage(settings.aligner)
    if settings.aligner != "hmm":
        return WordStage(settings.aligner, encoder, learn=settings.learn)
    model, files = None, settings.word_files
    if settings.word_model:
        model = Lazy(WordModel.load, settings.word_model, files=files)
    elif settings.train:
        model = Lazy(_train_word_model, settings.train, settings.encoding, files=files)
    return WordStage(model=model, symmetrisation=settings.symmetrisation, files=files)


def _meaning_stage(settings: Settings) -> tuple[str, MeaningStage]:
    """Choose the judges. Also returns the last one's name, or "links" if there is none."""
    name = settings.judge or ("head" if _uses_builtin_judge(settings) else "links")
    if name == "head" and not _uses_builtin_judge(settings):
        raise InputError("the head judges with the builtin aligner or the default encoder only")
    judges: list[Source[Judge]] = [Lazy(builtin_head)] if _uses_builtin_judge(settings) else []
    if name == "cross":
        judges.append(Lazy(CrossEncoders, settings.device))
    aligner = "hmm" if callable(settings.aligner) else settings.aligner
    return name, MeaningStage(aligner, tuple(judges))


def _uses_builtin_judge(settings: Settings) -> bool:
    """Say whether the built-in judge, `head`, runs. It needs an aligner for English."""
    default_encoder = settings.encoder == DEFAULT_ENCODER or callable(settings.encoder)
    from_minilm = settings.aligner in ("vec", "static") and default_encoder
    return settings.judge != "links" and (settings.aligner == "builtin" or from_minilm)


def _train_word_model(paths: tuple[Path, Path], encoding: str) -> WordModel:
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
        parser = Lazy(load_english_parser)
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
