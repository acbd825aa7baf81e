"""Whether two spans mean the same, or one says more."""

from typing import NamedTuple, Protocol

from paraext.base.arrays import Floats, Ints
from paraext.model.sentences import Sentence, WordSpan
from paraext.words.table import PairTable

EVIDENCE = "a entails b", "b entails a", "contradiction", "similarity"


class Question(NamedTuple):
    """Two spans of words, each in its sentence."""

    a: Sentence
    x: WordSpan
    b: Sentence
    y: WordSpan


class Questions(NamedTuple):
    """For each question: the index of its pair in the table, and two spans' starts and ends."""

    table: PairTable
    links: Ints
    spans: Ints

    def question(self, index: int) -> Question:
        (a, b), (i, j, m, n) = self.table.pairs[self.links[index]], self.spans[index].tolist()
        return Question(a, (i, j), b, (m, n))

    def listed(self) -> list[Question]:
        return list(map(self.question, range(len(self.links))))

    def only(self, chosen: Ints) -> "Questions":
        return Questions(self.table, self.links[chosen], self.spans[chosen])


class Judge(Protocol):
    @property
    def name(self) -> str: ...

    def source(self, aligner: str, /) -> str:
        """Name the weights that join its evidence with this aligner's word links."""

    def __call__(self, questions: Questions, /) -> Floats:
        """For each question, a row of EVIDENCE, each from 0 to 1."""
