"""The components that do a job. They are chosen once, in `planning`, and never by name again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

from paraext.base.arrays import Floats
from paraext.coref.replacements import Resolver
from paraext.encoders import Encoder
from paraext.engine.models import Given, Source
from paraext.fragments.rules import Rule
from paraext.matching.coverage import Cover
from paraext.matching.similarity import Comparison
from paraext.meaning import Judge
from paraext.meaning.chances import Judges
from paraext.model.batches import Batch
from paraext.model.documents import Document
from paraext.model.results import Alignment, SegmentSpans
from paraext.model.sentences import Pair, Rewordings, Sentence
from paraext.model.verdicts import PositionVerdicts
from paraext.network.reading import Network
from paraext.trees import Parse
from paraext.words import vec
from paraext.words.hmm import WordModel
from paraext.words.links import WordLinks


class Similarity(Protocol):
    def __call__(self, batch: Batch, vectors: Floats | None, /) -> Comparison:
        """Prepare to compare sentences. `vectors`, if the plan has any, is sentences × features."""


class Matcher(Protocol):
    def __call__(self, compare: Comparison, batch: Batch, min_score: float, /) -> Alignment:
        """Link the sentences of the documents that lie end to end in the batch."""


class Segmenter(Protocol):
    def __call__(
        self,
        batch: Batch,
        compare: Comparison,
        word_vectors: list[Floats] | None,
        verdicts: PositionVerdicts,
        /,
    ) -> SegmentSpans:
        """Cut each two documents of the batch into matching passages."""


class CoverageFinder(Protocol):
    def __call__(
        self,
        batch: Batch,
        compare: Comparison,
        word_vectors: Sequence[Floats] | None,
        verdicts: PositionVerdicts,
        /,
    ) -> list[Cover]:
        """Say what the other documents have of each sentence."""


class Parser(Protocol):
    def __call__(self, sentences: Sequence[Sentence], /) -> list[Parse]:
        """Parse each sentence."""


class Aligner(Protocol):
    def __call__(self, pairs: list[Pair], /) -> list[WordLinks]:
        """Link each pair's words, which have vectors if the plan has an encoder for them."""


@dataclass(frozen=True)
class SentenceStage:
    """From documents to links and segments. Without a `matcher`, links follow from segments.

    `segments_by_words` says that the segmenter reads the encoder's word vectors.
    `crosses_languages` is false where documents in different languages are likely to be a mistake.
    `in_other_languages` stands in for this stage where the text is not English, if one does.
    `synonyms` gives `coverage` the vectors of words.
    """

    encoder: Source[Encoder] | None
    similarity: Similarity
    matcher: Matcher | None
    min_score: float
    check_size: Callable[[list[Document]], None]
    segmenter: Segmenter | None
    min_segment_score: float
    segments_by_words: bool
    crosses_languages: bool
    translations: bool
    coverage: CoverageFinder | None
    synonyms: Source[Encoder] | None
    in_other_languages: "SentenceStage | None" = None

    def with_min_score(self, min_score: float) -> "SentenceStage":
        """Return the stage with one cut-off for links and segments, as `--min-score` sets it."""
        return replace(self, min_score=min_score, min_segment_score=min_score)


@dataclass(frozen=True)
class WordStage:
    """From pairs of sentences to word links: by an `aligner`, or else by a word `model`.

    `files` are those that the model comes from. An aligner that is a name is the one for those word
    vectors, and takes `rewordings` as evidence. `learn` says where they are to come from.
    """

    aligner: Aligner | str | None = None
    encoder: Source[Encoder] | None = None
    model: Source[WordModel] | None = None
    symmetrisation: str = ""
    files: tuple[Path, ...] = ()
    learn: str = "none"
    rewordings: Rewordings = frozenset()

    @property
    def needs_training(self) -> bool:
        """Whether the model is yet to be trained, on all the links of the input."""
        return not (self.aligner or self.model)

    def link(self, pairs: list[Pair]) -> list[WordLinks]:
        """Link the words of each pair."""
        if isinstance(self.aligner, str):
            return vec.align_words(pairs, self.aligner, self.rewordings)
        if self.aligner:
            return self.aligner(pairs)
        assert self.model
        return self.model.loaded.link(((a.forms, b.forms) for a, b in pairs), self.symmetrisation)


@dataclass(frozen=True)
class MeaningStage:
    """From word links to relations: `Judges` that are yet to be loaded."""

    aligner: str
    judges: tuple[Source[Judge], ...]

    @property
    def loaded(self) -> Judges:
        return Judges(self.aligner, [judge.loaded for judge in self.judges])


@dataclass(frozen=True)
class Syntax:
    """The parser and the pronoun resolver.

    `preload` is false where the parser may never be needed. `reach` is how many sentences before a
    pronoun the resolver needs, or None for the document. `network` is the parser again, where
    later stages use the rest of its readings.
    """

    parser: Source[Parser]
    resolver: Source[Resolver] | None
    preload: bool
    reach: int | None
    network: Source[Network] | None = None


@dataclass(frozen=True)
class FragmentStage:
    """From word links and parses to fragments."""

    rule: Rule
    min_score: float
    syntax: Syntax


@dataclass(frozen=True)
class Plan:
    """The stages of a job. One is None where the job ends before it, or starts after it.

    `english_encoder` says that the transformer knows no other language. `settings` and `notes` are
    for the run's manifest. `table` is the static encoder, if a stage uses it, and `network` the
    built-in one, if a stage uses its readings. `builtin` is that network as an encoder.
    """

    sentences: SentenceStage | None
    words: WordStage | None
    meaning: MeaningStage | None
    fragments: FragmentStage | None
    english_encoder: bool
    settings: dict[str, object]
    notes: tuple[str, ...]
    table: Source[Encoder] | None = None
    network: Source[Network] | None = None
    builtin: Source[Encoder] | None = None

    @property
    def has_one_encoder(self) -> bool:
        """Whether the pass that encodes sentences also gives the aligner its word vectors."""
        return bool(self.sentences and self.words and self.words.encoder is self.sentences.encoder)

    @property
    def learns_aliases(self) -> bool:
        """Whether names are learnt across a group's links: aliases, and those of pronouns."""
        if self.fragments:
            return self.fragments.rule.names_across_links and bool(self.fragments.syntax.resolver)
        return bool(self.sentences and self.network)

    def without_fragments(self) -> "Plan":
        return replace(self, fragments=None)

    def for_other_languages(self) -> "Plan":
        """Return the plan for text that is not English, which nothing parses or judges."""
        sentences = self.sentences and (self.sentences.in_other_languages or self.sentences)
        fragments = None
        if self.fragments and self.fragments.rule.in_any_language:
            fragments = replace(
                self.fragments, syntax=replace(self.fragments.syntax, resolver=None)
            )
        return replace(self, sentences=sentences, fragments=fragments, network=None)

    def learns_from(self, scope: str) -> bool:
        """Tell whether rewordings are to be learnt from the "corpus", or from each "group"."""
        return bool(self.words and self.words.learn == scope)

    def learning_from(self, scope: str) -> "Plan":
        return replace(self, words=self.words and replace(self.words, learn=scope))

    def with_rewordings(self, rewordings: Rewordings) -> "Plan":
        return replace(self, words=self.words and replace(self.words, rewordings=rewordings))

    def with_word_model(self, model: WordModel) -> "Plan":
        assert self.words
        return replace(self, words=replace(self.words, model=Given(model)))

    def load(self, *, sentences: bool = True) -> dict[str, str]:
        """Load the models, and return their revisions.

        `sentences` is false where given vectors may stand in for the sentence encoder.
        """
        models: dict[str, object] = {}
        if self.fragments:
            syntax = self.fragments.syntax
            if syntax.preload:
                models["parser"] = syntax.parser.loaded
            if syntax.resolver and hasattr(syntax.resolver.loaded, "revision"):
                models["coref"] = syntax.resolver.loaded
        if self.words and self.words.model:
            _ = self.words.model.loaded
        if self.meaning:
            models |= {f"judge {judge.loaded.name}": judge.loaded for judge in self.meaning.judges}
        distinct = dict.fromkeys(self._encoders(sentences))
        for name, encoder in zip(["encoder", "word encoder"], distinct, strict=False):
            models[name] = encoder.loaded
        return {name: getattr(model, "revision", "custom") for name, model in models.items()}

    def uses_english_encoder(self, *, sentences: bool = True) -> bool:
        """Tell whether a stage was asked to run the default transformer, or its static table."""
        encoders = self._encoders(sentences)
        return self.english_encoder and any(encoder is not self.builtin for encoder in encoders)

    def _encoders(self, sentences: bool) -> list[Source[Encoder]]:
        stages = self.sentences if sentences else None, self.words
        return [stage.encoder for stage in stages if stage and stage.encoder]
