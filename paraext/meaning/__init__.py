"""Whether two spans mean the same, or one says more."""

from typing import NamedTuple, Protocol

from paraext.base.arrays import Floats, Ints
from paraext.model.sentences import Sentence, WordSpan
from paraext.words.table import PairTable

EVIDENCE = "a entails b", "b entails a", "contradiction", "similarity"


class Question(NamedTuple):
    """Two spans of words for a judge to compare: `x` in sentence `a`, and `y` in `b`."""

    a: Sentence
    x: WordSpan
    b: Sentence
    y: WordSpan


class Questions(NamedTuple):
    """Many questions as arrays.

    `links` has the index of each one's pair in the `table`, and `spans` the starts and ends of its
    two spans (questions × 4).
    """

    table: PairTable
    links: Ints
    spans: Ints

    def question(self, index: int) -> Question:
        """Look up one question's sentences and spans."""
        a, b = self.table.pairs[self.links[index]]
        a_start, a_end, b_start, b_end = self.spans[index].tolist()
        return Question(a, (a_start, a_end), b, (b_start, b_end))

    def listed(self) -> list[Question]:
        """List every question with its sentences and spans."""
        return list(map(self.question, range(len(self.links))))

    def only(self, chosen: Ints) -> "Questions":
        """Take the questions at these indices."""
        return Questions(self.table, self.links[chosen], self.spans[chosen])


class Judge(Protocol):
    """A meaning model, which reads two spans and says what follows from which."""

    @property
    def name(self) -> str: ...

    def source(self, aligner: str, /) -> str:
        """Name the weights that join its evidence with this aligner's word links."""

    def __call__(self, questions: Questions, /) -> Floats:
        """Give each question a row of EVIDENCE, each from 0 to 1: questions × 4."""
