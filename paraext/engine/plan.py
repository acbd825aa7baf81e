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
from paraext.matching.similarity import Comparison
from paraext.meaning import Judge
from paraext.meaning.chances import Judges
from paraext.model.batches import Batch
from paraext.model.documents import Document
from paraext.model.results import Alignment, SegmentSpans
from paraext.model.sentences import Pair, Sentence
from paraext.model.verdicts import PositionVerdicts
from paraext.network.reading import Network
from paraext.trees import Parse
from paraext.words.hmm import WordModel
from paraext.words.links import WordLinks


class Similarity(Protocol):
    def __call__(self, batch: Batch, vectors: Floats | None, /) -> Comparison:
        """`vectors` has a row for each sentence, if the plan has an encoder for them."""


class Matcher(Protocol):
    def __call__(
        self, compare: Comparison, lengths: list[int], min_score: float, batch: Batch, /
    ) -> Alignment:
        """`lengths` are those of the documents, whose sentences lie end to end."""


class Segmenter(Protocol):
    def __call__(
        self,
        batch: Batch,
        compare: Comparison,
        word_vectors: list[Floats] | None,
        placed: PositionVerdicts,
        /,
    ) -> SegmentSpans: ...


class Parser(Protocol):
    def __call__(self, sentences: Sequence[Sentence], /) -> list[Parse]: ...


class Aligner(Protocol):
    def __call__(self, pairs: list[Pair], model: WordModel | None, /) -> list[WordLinks]:
        """The sentences have word vectors if the plan has an encoder for words."""


@dataclass(frozen=True)
class Matching:
    """From documents to links and segments. Without a `matcher`, links follow from segments.

    `inner` says that the encoder's word vectors are for the segments. `crosses_languages` is
    false where documents in different languages are likely to be a mistake.
    """

    encoder: Source[Encoder] | None
    similarity: Similarity
    matcher: Matcher | None
    min_score: float
    check_size: Callable[[list[Document]], None]
    segmenter: Segmenter | None
    inner: bool
    crosses_languages: bool


@dataclass(frozen=True)
class WordLinking:
    """`trains` says that `model` is yet to be trained, on all the links of the input.

    `files` are those that the model comes from.
    """

    encoder: Source[Encoder] | None
    aligner: Aligner
    model: Source[WordModel] | None
    trains: bool
    files: tuple[Path, ...] = ()


@dataclass(frozen=True)
class Judging:
    """From word links to relations. The fields are those of a `Judges`."""

    aligner: str
    judges: tuple[Source[Judge], ...]

    @property
    def loaded(self) -> Judges:
        return Judges(self.aligner, [judge.loaded for judge in self.judges])


@dataclass(frozen=True)
class Syntax:
    """`preload` is false where the parser may never be needed.

    `reach` is how many sentences before a pronoun the resolver needs, or None for the document.
    `network` is the parser again, where later stages use the rest of its readings.
    """

    parser: Source[Parser]
    resolver: Source[Resolver] | None
    preload: bool
    reach: int | None
    network: Source[Network] | None = None


@dataclass(frozen=True)
class Cutting:
    rule: Rule
    min_score: float
    syntax: Syntax


@dataclass(frozen=True)
class Plan:
    """A part is None where the job ends before it, or starts after it.

    `english_encoder` says that the encoders know no other language. `settings` and `notes` are
    for the run's manifest. `table` is the static encoder, if a part uses it, and `network` the
    built-in one, if a part uses its word vectors.
    """

    matching: Matching | None
    words: WordLinking | None
    judging: Judging | None
    cutting: Cutting | None
    english_encoder: bool
    settings: dict[str, object]
    notes: tuple[str, ...]
    table: Source[Encoder] | None = None
    network: Source[Network] | None = None

    def with_word_model(self, model: WordModel) -> "Plan":
        assert self.words
        return replace(self, words=replace(self.words, model=Given(model), trains=False))

    def load(self, *, sentences: bool = True) -> dict[str, str]:
        """Load the models, and name their revisions. Vectors may stand in for `sentences`."""
        models: dict[str, object] = {}
        if self.cutting and (syntax := self.cutting.syntax):
            if syntax.preload:
                models["parser"] = syntax.parser.loaded
            if syntax.resolver and hasattr(syntax.resolver.loaded, "revision"):
                models["coref"] = syntax.resolver.loaded
        if self.words and self.words.model:
            _ = self.words.model.loaded
        if self.judging:
            models |= {f"judge {judge.name}": judge for judge in self.judging.loaded.judges}
        distinct = dict.fromkeys(self._encoders(sentences))
        for name, encoder in zip(["encoder", "word encoder"], distinct, strict=False):
            models[name] = encoder.loaded
        return {name: getattr(model, "revision", "custom") for name, model in models.items()}

    def english_only(self, *, sentences: bool = True) -> str:
        """The components that know no other language, in words."""
        encoder = self.english_encoder and bool(self._encoders(sentences))
        named = "the default encoder (--similarity lexical and --aligner hmm do without it)"
        return ", and ".join([named] * encoder + ["the cutting of fragments"] * bool(self.cutting))

    def _encoders(self, sentences: bool) -> list[Source[Encoder]]:
        parts = self.matching if sentences else None, self.words
        return [part.encoder for part in parts if part and part.encoder]
