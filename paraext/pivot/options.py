"""The options of a table's build and of its queries. The command line is built from them."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from paraext.base.declared import Options, option
from paraext.base.errors import InputError
from paraext.files.encodings import ENCODING_HELP, Encodings
from paraext.words.hmm import SYMMETRISATIONS

LONGEST_PHRASE = 12
PathName = str | os.PathLike[str]


@dataclass(frozen=True, kw_only=True)
class BuildOptions(Options):
    """The options of `pivot build`."""

    labels: str = option(
        "build", "what a paraphrase must share", "complex", choices="complex simple none"
    )
    slots: bool = option("build", "also learn rules with slots", False, kind=bool)
    parser: Any = option(
        "build",
        "where trees come from: dependencies, or Stanza's constituency parser",
        "builtin",
        choices="builtin spacy stanza",
    )
    stanza_models: Path | None = option("build", "a folder of Stanza's models", kind=Path)
    symmetrisation: str = option(
        "build",
        "how the word aligner joins its two directions",
        "grow-diag-final-and",
        choices=" ".join(SYMMETRISATIONS),
    )
    max_length: int = option("build", "the most words in a phrase", 5, kind=int)
    min_count: int = option("build", "drop phrase pairs seen less often in a corpus", 1, kind=int)
    min_support: float = option(
        "build", "drop a pivot f where count(e1, f) × p(e2|f) is less", 0.01, kind=float
    )
    min_probability: float = option("build", "drop less likely paraphrases", 0.0, kind=float)
    keep: int = option("build", "the most paraphrases for a phrase and label", 100, kind=int)
    memory: int = option(
        "files", "megabytes for counting, before it spills to disk", 1000, kind=int
    )
    encoding: str = option("files", ENCODING_HELP, "utf-8", kind=Encodings)

    def __post_init__(self) -> None:
        self._complete({})
        if self.max_length > LONGEST_PHRASE:
            raise InputError(f"max_length must be at most {LONGEST_PHRASE}")
        if self.slots and self.labels == "none":
            raise InputError("slots need labels; leave out --labels none")
        if self.memory < 100:
            raise InputError("memory must be at least 100 megabytes")


@dataclass(frozen=True, kw_only=True)
class QueryOptions(Options):
    """The options of `pivot lookup` and `pivot rewrite`."""

    ranking: str = option(
        "lookup",
        "hybrid joins the pivot probability with the meaning check",
        "hybrid",
        choices="hybrid probability",
    )
    substrings: str = option(
        "lookup",
        "paraphrases that hold the phrase or lie in it (default: drop for hybrid)",
        choices="keep drop",
    )
    encoder: str | None = option(
        "lookup", "a transformer's hub name or folder, in place of the built-in network"
    )
    constraint: str = option(
        "rewrite",
        "the best or the mean over the phrase's labels in the sentence, or the best over any",
        "substitution",
        choices="substitution average extraction",
    )
    min_score: float | None = option(
        "rewrite", "the lowest score of a rewrite (default: 0.5 for hybrid)", kind=float
    )
    lm: str | None = option(
        "rewrite",
        "gpt2 or a folder with such a model, table (its trigrams), an ARPA file, or none "
        "(default: gpt2 for hybrid, else table)",
    )
    stanza_models: Path | None = option("rewrite", "a folder of Stanza's models", kind=Path)

    def __post_init__(self) -> None:
        self._complete({"substrings": "keep" if self.ranking == "probability" else "drop"})
