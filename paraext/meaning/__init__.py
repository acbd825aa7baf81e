"""Whether two spans mean the same, or one says more."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from paraext.base.arrays import Floats
from paraext.model.sentences import Sentence, WordSpan

EVIDENCE = "a entails b", "b entails a", "contradiction", "similarity"


class Question(NamedTuple):
    """Two spans of words, each in its sentence."""

    a: Sentence
    x: WordSpan
    b: Sentence
    y: WordSpan


class Judge(Protocol):
    @property
    def name(self) -> str:
        """That of the weights which turn its evidence into the chances of the relations."""

    def __call__(self, questions: Sequence[Question], /) -> Floats:
        """For each question, a row of EVIDENCE, each from 0 to 1."""
