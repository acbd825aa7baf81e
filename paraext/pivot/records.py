"""What a table answers with."""

from dataclasses import dataclass, field

from paraext.model.results import Relation


@dataclass(frozen=True, slots=True)
class Paraphrase:
    """A paraphrase of the `phrase`, which is spelt as it was asked for.

    `label` is the one that speaks most for the pair. Only the hybrid ranking gives a `relation`.
    """

    phrase: str
    paraphrase: str
    label: str
    score: float
    relation: Relation | None = field(default=None, kw_only=True)


@dataclass(frozen=True, slots=True)
class Rewrite(Paraphrase):
    """A paraphrase, and the `sentence` that has it in the phrase's place."""

    sentence: str


@dataclass(frozen=True, slots=True)
class Rule:
    """Two patterns with slots. `support` is how often they are expected to meet."""

    phrase: str
    paraphrase: str
    label: str
    score: float
    support: float


def round_score(score: float) -> float:
    """Round to six significant digits."""
    return float(f"{score:.6g}")
