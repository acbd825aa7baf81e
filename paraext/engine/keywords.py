"""The options of the Python functions, for editors and type checkers. `Settings` explains them."""

import os
from collections.abc import Callable, Sequence
from typing import Literal, Protocol, TypedDict

from numpy.typing import ArrayLike

from paraext.coref.replacements import Resolver
from paraext.engine.plan import Aligner, Parser
from paraext.matching.similarity import SimilarityFunction

Location = str | os.PathLike[str]


class SpacyPipeline(Protocol):
    @property
    def pipe_names(self) -> list[str]: ...


class Keywords(TypedDict, total=False):
    preset: Literal["fast", "accurate", "bitext", "paper"] | None
    method: Literal["posterior", "segments", "msa", "cluster", "random"] | None
    similarity: Literal["static", "hybrid", "vec", "lexical", "bleu"] | SimilarityFunction | None
    min_score: float | None
    gap: float | None
    translations: bool | None
    segments: bool | None
    coverage: bool | None
    encoder: Location | Callable[[list[str]], ArrayLike] | None
    device: str | None
    aligner: Literal["builtin", "vec", "static", "hmm"] | Aligner | None
    symmetrisation: str | None
    train: Sequence[Location] | None
    word_model: Location | None
    learn: Literal["corpus", "group", "none"] | None
    relations: bool | None
    judge: Literal["head", "cross", "links"] | None
    fragments: Literal["phrase", "vp", "chunk", "lcs", "ngram"] | None
    min_fragment_score: float | None
    parser: Literal["builtin", "spacy", "stanza"] | Parser | SpacyPipeline | None
    coref: Literal["rules", "stanza", "none"] | Resolver | None
    stanza_models: Location | None
    encoding: str | None
