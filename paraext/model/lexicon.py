"""An entry of a lexicon, and its examples."""

from dataclasses import dataclass

from paraext.model.display import one_line


@dataclass(frozen=True, slots=True)
class Usage:
    """A word or phrase in its sentence. It is `text[start:end]`, and prints as that."""

    doc: str
    sentence: int
    text: str
    start: int
    end: int

    def __str__(self) -> str:
        return self.text[self.start : self.end]


@dataclass(frozen=True, slots=True)
class Example:
    """A link with a rewording's phrase in `a`, and its paraphrase in `b`."""

    group: str
    a: Usage
    b: Usage


@dataclass(frozen=True, slots=True)
class Rewording:
    """An entry of a lexicon: two phrases that stand for each other in `count` distinct places.

    `score` is the chance that they are interchangeable there. `docs` has, for "phrase" and for
    "paraphrase", the documents that use it, each with its number of places.
    """

    phrase: str
    paraphrase: str
    count: int
    score: float
    docs: dict[str, dict[str, int]]
    examples: list[Example]

    def __str__(self) -> str:
        return f"{self.count:5d}  {one_line(self.phrase)} / {one_line(self.paraphrase)}"
