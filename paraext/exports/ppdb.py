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
    """Write a pair as one line. The relation of an unjudged pair is "NA".

    >>> print(ppdb_line("NP", "the dead bodies", "the corpses", {"p": 0.5}), end="")
    [NP] ||| the dead bodies ||| the corpses ||| p=0.5 ||| 0-0 1-1 2-1 ||| NA
    """
    a, b = _tokens(phrase), _tokens(paraphrase)
    fields = (
        f"[{'+'.join(label.split())}]",
        " ".join(a),
        " ".join(b),
        " ".join(f"{name}={value}" for name, value in features.items()),
        " ".join(f"{i}-{j}" for i, j in _word_links(a, b)),
        ENTAILMENTS[relation] if relation else "NA",
    )
    return " ||| ".join(field.replace("|", "&#124;") for field in fields) + "\n"


def _tokens(text: str) -> list[str]:
    """Tokenise a phrase. A rule with slots is tokenised already."""
    return text.split() if SLOT.search(text) else tokenise(text)


def _word_links(a: list[str], b: list[str]) -> list[tuple[int, int]]:
    """Link equal stems, and then the other words in order, spread evenly."""
    free_a, links = [], []
    free_b = dict(enumerate(map(stem, b)))
    for i, word in enumerate(map(stem, a)):
        j = next((j for j, other in free_b.items() if other == word), None)
        if j is None:
            free_a.append(i)
        else:
            links.append((i, j))
            del free_b[j]
    if free_a and free_b:
        left, right = free_a, list(free_b)
        steps = max(len(left), len(right))
        for k in range(steps):
            links.append((left[k * len(left) // steps], right[k * len(right) // steps]))
    return sorted(links)
