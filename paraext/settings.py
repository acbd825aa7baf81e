"""Every option of the pipeline, with its values and its help. The command line is built from it."""

from collections.abc import Mapping
from dataclasses import Field, dataclass, field, fields
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from paraext.encoder import DEFAULT_ENCODER
from paraext.errors import InputError
from paraext.words.hmm import SYMMETRISATIONS

# The stages whose options each command takes.
STAGES = {
    "extract": ("preset", "sentences", "encoder", "words", "fragments", "syntax"),
    "align": ("preset", "sentences", "encoder"),
    "words": ("preset", "encoder", "words"),
    "fragments": ("preset", "encoder", "words", "fragments", "syntax"),
    "resolve": ("syntax",),
}
PAPER = {
    "method": "msa",
    "similarity": "vec",
    "aligner": "hmm",
    "fragments": "vp",
    "coref": "rules",
}


def option(
    stage: str, text: str, default: Any = None, *, choices: str = "", kind: type = str
) -> Any:
    """`stage` is the stage that reads the option; a command offers those of the stages it runs."""
    metadata = {"stage": stage, "help": text, "choices": choices.split(), "kind": kind}
    return field(default=None, metadata=metadata | {"default": default})


@dataclass(frozen=True, kw_only=True)
class Options:
    """An option left at None takes its default, unless that is for the stages to choose."""

    def _complete(self, implied: Mapping[str, Any]) -> None:
        for entry in fields(self):
            value = getattr(self, entry.name)
            if value is None:
                value = implied.get(entry.name, entry.metadata["default"])
            object.__setattr__(self, entry.name, value if value is None else _checked(entry, value))

    def record(self, *stages: str) -> dict[str, Any]:
        """The options of these stages, as JSON can hold them."""
        named = (entry.name for entry in fields(self) if entry.metadata["stage"] in stages)
        return {name: _describe(getattr(self, name)) for name in named}


@dataclass(frozen=True, kw_only=True)
class Settings(Options):
    preset: str | None = option(
        "preset", "paper: msa + vec + hmm + vp + rules; other options override it", choices="paper"
    )
    method: str = option(
        "sentences",
        "how sentences are matched; msa if --gap or bleu is given",
        "posterior",
        choices="posterior msa cluster random",
    )
    similarity: Any = option(
        "sentences", "how sentences are compared", "hybrid", choices="hybrid vec lexical bleu"
    )
    min_score: float | None = option(
        "sentences", "the lowest score of a link (default: 0.45 for posterior)", kind=float
    )
    gap: float = option("sentences", "msa's cost of leaving a sentence unmatched", 0.0, kind=float)
    encoder: Any = option("encoder", "an ONNX encoder's hub name or folder", DEFAULT_ENCODER)
    aligner: Any = option("words", "how words are linked", "vec", choices="vec hmm")
    symmetrisation: str = option(
        "words", "how hmm joins its two directions", "posterior", choices=" ".join(SYMMETRISATIONS)
    )
    train: tuple[Path, Path] | None = option(
        "words", "train hmm on two line-parallel files, not on the input", kind=tuple
    )
    word_model: Path | None = option("words", "a saved model for hmm to use", kind=Path)
    fragments: str | None = option(
        "fragments", "how fragments are cut (default: phrase)", choices="phrase vp chunk lcs ngram"
    )
    min_fragment_score: float | None = option(
        "fragments", "the lowest score of a fragment pair (default: 0.58 for phrase)", kind=float
    )
    parser: Any = option("syntax", "the dependency parser (default: spacy)", choices="spacy stanza")
    coref: Any = option(
        "syntax", "the pronoun resolver (default: rules)", choices="rules stanza none"
    )
    stanza_models: Path | None = option(
        "syntax", "Stanza's models' folder, in its hub's place", kind=Path
    )
    encoding: str = option("files", "the encoding of the files to train on", "utf-8")

    def __post_init__(self) -> None:
        implied = dict(PAPER) if self.preset else {}
        if self.gap or self.similarity == "bleu":
            implied["method"] = "msa"
        if self.train or self.word_model:
            implied["aligner"] = "hmm"
        self._complete(implied)
        if self.gap and self.method != "msa":
            raise InputError("gap is for the msa method")
        if self.train and self.word_model:
            raise InputError("give either files to train on or a word model, not both")
        if (self.train or self.word_model) and self.aligner != "hmm":
            raise InputError("files to train on and word models are for the hmm aligner")
        if self.method == "posterior" and not 0 <= (self.min_score or 0) <= 1:
            raise InputError(f"min_score is a probability, from 0 to 1, not {self.min_score}")


def _checked(entry: Field[Any], value: Any) -> Any:
    choices, kind = entry.metadata["choices"], entry.metadata["kind"]
    if choices and not (value in choices or (entry.type is Any and callable(value))):
        raise InputError(f"{entry.name} must be one of {', '.join(choices)}, not {value!r}")
    if kind is float and not (isinstance(value, Real) and abs(float(value)) <= 1e6):
        raise InputError(f"{entry.name} must be a finite number within a million, not {value!r}")
    if kind is int and not (isinstance(value, Integral) and 0 < int(value) < 2**31):
        raise InputError(f"{entry.name} must be a whole number from 1, not {value!r}")
    if kind is tuple:
        if isinstance(value, str) or len(value) != 2:
            raise InputError(f"{entry.name} must be two paths, not {value!r}")
        return tuple(map(Path, value))
    return value if kind is str else kind(value)


def _describe(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_describe(item) for item in value]
    if callable(value):
        return f"custom {getattr(value, '__qualname__', type(value).__qualname__)}"
    return value if isinstance(value, str | int | float | None) else str(value)
