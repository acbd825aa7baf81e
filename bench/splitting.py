"""Paragraphs of a treebank with their sentences joined, and how well their ends are found again."""

from itertools import accumulate
from pathlib import Path


def paragraphs(conllu: Path) -> list[list[str]]:
    found: list[list[str]] = []
    for line in conllu.read_text(encoding="utf-8").splitlines():
        if line.startswith(("# newpar", "# newdoc")) and (not found or found[-1]):
            found.append([])
        elif line.startswith("# text = "):
            found[-1].append(line.removeprefix("# text = ").strip())
    return [own for own in found if own]


def inner_ends(sentences: list[str]) -> set[int]:
    """Counted in characters other than white space."""
    return set(accumulate(len("".join(own.split())) for own in sentences[:-1]))


def boundary_f1(gold: list[list[str]], found: list[list[str]]) -> float:
    pairs = [(inner_ends(a), inner_ends(b)) for a, b in zip(gold, found, strict=True)]
    return 2 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)
