"""Lines in the format of PPDB, the Paraphrase Database."""

import re
from collections.abc import Mapping

from paraext.model.results import Relation
from paraext.text.tokens import stem, tokenise

SLOT = re.compile(r"(\[[A-Z]+,[12]\])")
ENTAILMENTS = {
    "equivalent": "Equivalence",
    "narrower": "ForwardEntailment",
    "broader": "ReverseEntailment",
    "other": "OtherRelated",
}


def ppdb_line(
    label: str,
    phrase: str,
    paraphrase: str,
    features: Mapping[str, float],
    relation: Relation | None = None,
) -> str:
    """Equal stems are linked, and the other words in order. An unjudged pair is an equivalence.

    >>> print(ppdb_line("NP", "the dead bodies", "the corpses", {"p": 0.5}), end="")
    [NP] ||| the dead bodies ||| the corpses ||| p=0.5 ||| 0-0 1-1 2-1 ||| Equivalence
    """
    a, b = _tokens(phrase), _tokens(paraphrase)
    free, links, left = dict(enumerate(map(stem, b))), [], []
    for i, word in enumerate(map(stem, a)):
        if (j := next((j for j, other in free.items() if other == word), None)) is None:
            left.append(i)
        else:
            links.append((i, j))
            del free[j]
    right, steps = list(free), max(len(left), len(free)) if left and free else 0
    links += [(left[k * len(left) // steps], right[k * len(right) // steps]) for k in range(steps)]
    fields = (
        f"[{'+'.join(label.split())}]",
        " ".join(a),
        " ".join(b),
        " ".join(f"{name}={value}" for name, value in features.items()),
        " ".join(f"{i}-{j}" for i, j in sorted(links)),
        ENTAILMENTS[relation or "equivalent"],
    )
    return " ||| ".join(field.replace("|", "&#124;") for field in fields) + "\n"


def _tokens(text: str) -> list[str]:
    """A rule with slots is tokenised already."""
    return text.split() if SLOT.search(text) else tokenise(text)
