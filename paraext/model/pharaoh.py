"""Word links as text, in Pharaoh format."""

from collections.abc import Iterable, Sequence


def format_pharaoh(pairs: Iterable[Sequence[int]], scores: Iterable[float] | None = None) -> str:
    """Write word links as "i-j", or with their scores as "i-j:probability"."""
    if scores is None:
        return " ".join([f"{i}-{j}" for i, j in pairs])
    return " ".join(f"{i}-{j}:{score:.3f}" for (i, j), score in zip(pairs, scores, strict=True))


def read_pharaoh(line: str) -> list[list[int]]:
    """Read a line of "i-j" word links."""
    return [list(map(int, link.split("-"))) for link in line.split()]


def token_line(words: Sequence[str]) -> str:
    """Join words into a line that splits at spaces into as many tokens as there are words."""
    return " ".join("_".join(word.split()) or "_" for word in words)
