"""A sentence on its way through the stages, which each add what they know to it."""

from collections.abc import Sequence
from functools import cached_property

from paraext.arrays import Floats
from paraext.tokens import fold, is_content, stem, token_spans
from paraext.trees import Parse


class Sentence:
    """`text` is the user's own. It is tokenised when first needed, unless `tokens` are given."""

    parse: Parse
    vector: Floats | None = None
    word_vectors: Floats | None = None

    def __init__(self, text: str, tokens: Sequence[str] | None = None) -> None:
        self.text = text
        self._tokens = tokens

    def __repr__(self) -> str:
        return f"Sentence({self.text!r})"

    @property
    def worded(self) -> bool:
        """False for a blank line or a row of stars, which is like no other sentence."""
        return any(map(str.isalnum, self.text))

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        """Each word's offsets in `text`."""
        if self._tokens is None:
            return token_spans(self.text)
        spans, start = [], 0
        for token in self._tokens:
            spans.append((start, start + len(token)))
            start += len(token) + 1
        return spans

    @cached_property
    def words(self) -> list[str]:
        return [self.text[start:end] for start, end in self.spans]

    @cached_property
    def forms(self) -> list[str]:
        return [fold(word) for word in self.words]

    @cached_property
    def stems(self) -> list[str]:
        return [stem(form) for form in self.forms]

    @cached_property
    def content(self) -> list[bool]:
        """Whether each word is neither a stop word nor punctuation."""
        return [is_content(form) for form in self.forms]

    @cached_property
    def spaced(self) -> list[bool]:
        """Whether white space comes before each word."""
        return [self.text[start - 1 : start].isspace() for start, _ in self.spans]


Pair = tuple[Sentence, Sentence]
