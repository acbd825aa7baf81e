"""Every option of the pipeline, with its values and its help. The command line is built from it."""

import importlib.util
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from paraext.base.declared import Options, option
from paraext.base.devices import CPU
from paraext.base.errors import InputError
from paraext.encoders.hub import DEFAULT_ENCODER, MULTILINGUAL
from paraext.fragments.rules import RULES
from paraext.words.hmm import SYMMETRISATIONS

MODELS = "preset", "encoder", "device", "words"
LINKS = "sentences", "segments", "coverage"
# The stages whose options each command takes.
STAGES = {
    "extract": (*MODELS, *LINKS, "learning", "meaning", "fragments", "syntax"),
    "align": (*MODELS, *LINKS, "relations", "learning", "meaning"),
    "words": (*MODELS, "learning"),
    "relate": (*MODELS, "meaning"),
    "fragments": (*MODELS, "learning", "meaning", "fragments", "syntax"),
    "resolve": ("device", "syntax"),
}
PRESETS: dict[str, dict[str, Any]] = {
    "fast": {"similarity": "static", "coref": "none"},
    "accurate": {"parser": "spacy", "aligner": "vec", "judge": "cross"},
    "bitext": {"translations": True, "method": "segments", "aligner": "hmm", "fragments": "ngram"},
    "paper": {
        "method": "msa",
        "similarity": "vec",
        "aligner": "hmm",
        "fragments": "vp",
        "coref": "rules",
    },
}


@dataclass(frozen=True, kw_only=True)
class Settings(Options):
    """The options of one job. Those left at None take what is implied, or their default."""

    preset: str | None = option(
        "preset",
        "fast: pronouns stay as they are; accurate: spaCy, MiniLM and cross-encoders; "
        "bitext: translations + segments + hmm + ngram; "
        "paper: msa + vec + hmm + vp + rules; other options override it",
        choices=" ".join(PRESETS),
    )
    method: str = option(
        "sentences",
        "how sentences are matched; msa if --gap or bleu is given",
        "posterior",
        choices="posterior segments msa cluster random",
    )
    similarity: Any = option(
        "sentences",
        "how sentences are compared; lexical takes any language; hybrid if --encoder is given",
        "static",
        choices="static hybrid vec lexical bleu",
    )
    min_score: float | None = option(
        "sentences",
        "the lowest score of a link or a segment (default: 0.45 for posterior links)",
        kind=float,
    )
    gap: float = option("sentences", "msa's cost of leaving a sentence unmatched", 0.0, kind=float)
    translations: bool = option(
        "sentences", "the documents translate each other, in any languages", False, kind=bool
    )
    segments: bool = option(
        "segments", "also cut each two documents into matching passages", False, kind=bool
    )
    coverage: bool = option(
        "coverage", "also say what of each sentence the other documents have", False, kind=bool
    )
    encoder: Any = option("encoder", "a transformer's hub name or folder", DEFAULT_ENCODER)
    device: str = option("device", "where torch models run, such as cuda", CPU)
    aligner: Any = option(
        "words",
        "how words are linked; only hmm takes any language; vec if --encoder is given",
        "builtin",
        choices="builtin vec static hmm",
    )
    symmetrisation: str = option(
        "words", "how hmm joins its two directions", "posterior", choices=" ".join(SYMMETRISATIONS)
    )
    train: tuple[Path, Path] | None = option(
        "words", "train hmm on two line-parallel files, not on the input", kind=tuple
    )
    word_model: Path | None = option("words", "a saved model for hmm to use", kind=Path)
    learn: str = option(
        "learning",
        "where to learn which words reword each other, as evidence for word links",
        "corpus",
        choices="corpus group none",
    )
    relations: bool = option(
        "relations", "give links a meaning, a relation and a wording", False, kind=bool
    )
    judge: str | None = option(
        "meaning",
        "what judges meaning; cross needs paraext[torch] (default: head, but links with hmm or "
        "with another encoder)",
        choices="head cross links",
    )
    fragments: str = option(
        "fragments", "how fragments are cut; English only", "phrase", choices=" ".join(RULES)
    )
    min_fragment_score: float | None = option(
        "fragments", "the lowest score of a fragment pair (default: 0.47 for phrase)", kind=float
    )
    parser: Any = option(
        "syntax", "the dependency parser; English only", "builtin", choices="builtin spacy stanza"
    )
    coref: Any = option(
        "syntax", "the pronoun resolver; English only (default: rules)", choices="rules stanza none"
    )
    stanza_models: Path | None = option(
        "syntax", "a folder of Stanza's models, to use instead of its hub", kind=Path
    )
    encoding: str = option("files", "the encoding of the files to train on", "utf-8")

    @property
    def word_files(self) -> tuple[Path, ...]:
        """The files that the word model comes from."""
        return self.train or ((self.word_model,) if self.word_model else ())

    def stages(self, command: str) -> tuple[str, ...]:
        """List the stages that a command runs. `align` links words only for relations."""
        is_plain = command == "align" and not self.relations
        idle = ("words", "learning", "meaning") if is_plain else ()
        return tuple(stage for stage in STAGES[command] if stage not in idle)

    def __post_init__(self) -> None:
        asks_to_learn = self.learn not in (None, "none")
        self._complete(self._implied())
        if self.aligner == "hmm" or callable(self.aligner):
            if asks_to_learn:
                raise InputError("learn is for the aligners builtin, vec and static")
            object.__setattr__(self, "learn", "none")
        if self.translations or self.method == "segments":
            object.__setattr__(self, "segments", True)
        self._check()

    def _implied(self) -> dict[str, Any]:
        """Work out the values that the preset and the given options imply for the others."""
        preset = PRESETS.get(str(self.preset), {})
        translations = (
            preset.get("translations") if self.translations is None else self.translations
        )
        implied: dict[str, Any] = {}
        if self.encoder is not None:
            implied["similarity"] = "hybrid"
        if self.judge == "cross" or not (self.encoder is None or callable(self.encoder)):
            implied["aligner"] = "vec"
        implied |= preset
        if translations:
            implied |= {"similarity": "vec", "learn": "none"}
        if translations and self.encoder is None and self.similarity not in ("lexical", "bleu"):
            has_torch = importlib.util.find_spec("sentence_transformers")
            implied |= {"encoder": MULTILINGUAL} if has_torch else {"similarity": "lexical"}
        if self.gap or (self.similarity == "bleu" and not translations):
            implied["method"] = "msa"
        if self.train or self.word_model:
            implied["aligner"] = "hmm"
        return implied

    def _check(self) -> None:
        if self.segments and self.method == "random":
            raise InputError("the random method compares no sentences, so it gives no segments")
        if self.coverage and self.translations:
            raise InputError("coverage compares words, so it is for texts in one language")
        if self.coverage and self.method == "random":
            raise InputError("the random method compares no sentences, so it gives no coverage")
        if self.gap and self.method != "msa":
            raise InputError("gap is for the msa method")
        if self.train and self.word_model:
            raise InputError("give either files to train on or a word model, not both")
        if (self.train or self.word_model) and self.aligner != "hmm":
            raise InputError("files to train on and word models are for the hmm aligner")
        if self.method in ("posterior", "segments") and not 0 <= (self.min_score or 0) <= 1:
            raise InputError(f"min_score is a probability, from 0 to 1, not {self.min_score}")
