"""What a table answers with."""

from dataclasses import dataclass, field

from paraext.model.results import Relation


@dataclass(frozen=True, slots=True)
class Paraphrase:
    """`phrase` is as it was asked for, and `label` the one that speaks most for the pair.

    Only the hybrid ranking gives a `relation`.
    """

    phrase: str
    paraphrase: str
    label: str
    score: float
    relation: Relation | None = field(default=None, kw_only=True)


@dataclass(frozen=True, slots=True)
class Rewrite(Paraphrase):
    """`sentence` has the paraphrase in the phrase's place."""

    sentence: str


@dataclass(frozen=True, slots=True)
class Rule:
    """Two patterns with slots. `support` is how often they are expected to meet."""

    phrase: str
    paraphrase: str
    label: str
    score: float
    support: float


def short(score: float) -> float:
    return float(f"{score:.6g}")
