"""A sentence on its way through the stages, which each add what they know to it."""

from collections.abc import Sequence
from functools import cached_property

from paraext.arrays import Floats
from paraext.tokens import fold, is_content, stem, tokenise
from paraext.trees import Parse

POSSESSIVES = frozenset(["his", "hers", "its", "their", "theirs", "my", "mine", "our", "your"])


class Sentence:
    """`text` is the user's own. It is tokenised when first needed, unless `tokens` are given."""

    parse: Parse  # Only once it is parsed.
    vector: Floats | None = None
    word_vectors: Floats | None = None

    def __init__(self, text: str, tokens: Sequence[str] | None = None) -> None:
        self.text = text
        self._tokens = tokens
        self.replaced: dict[int, str] = {}

    def __repr__(self) -> str:
        return f"Sentence({self.text!r})"

    @property
    def worded(self) -> bool:
        """False for a blank line or a row of stars, which is like no other sentence."""
        return self.text[:1].isalnum() or any(map(str.isalnum, self.text))

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        """Each word's offsets in `text`."""
        spans, end = [], 0
        for token in self.words:
            start = self.text.index(token, end)
            spans.append((start, end := start + len(token)))
        return spans

    @cached_property
    def words(self) -> list[str]:
        return tokenise(self.text) if self._tokens is None else list(self._tokens)

    @cached_property
    def forms(self) -> list[str]:
        return list(map(fold, self.words))

    @cached_property
    def stems(self) -> list[str]:
        return list(map(stem, self.forms))

    @cached_property
    def content(self) -> list[bool]:
        """Whether each word is neither a stop word nor punctuation."""
        return list(map(is_content, self.forms))

    @cached_property
    def spaced(self) -> list[bool]:
        """Whether white space comes before each word."""
        return [self.text[start - 1 : start].isspace() for start, _ in self.spans]

    def offsets(self, start: int, end: int) -> tuple[int, int]:
        """Where a span of words stands in `text`."""
        return self.spans[start][0], self.spans[end - 1][1]

    def replace(self, pronoun: int, name: str, head: str) -> None:
        """From now on the pronoun compares as `head` and reads as `name`. No word moves."""
        if self.parse.tags[pronoun] == "PRP$" or self.forms[pronoun] in POSSESSIVES:
            plural = self.forms[pronoun].startswith("their") and name.endswith("s")
            name += "'" if plural else "'s"
        self.replaced[pronoun] = name
        self.forms[pronoun], self.stems[pronoun] = fold(head), stem(head)
        self.content[pronoun] = True

    def resolved(self, start: int, end: int) -> str:
        """The text of a span of words, with its pronouns replaced."""
        first, last = self.offsets(start, end)
        parts = []
        for word in sorted(self.replaced):
            if start <= word < end:
                parts += [self.text[first : self.spans[word][0]], self.replaced[word]]
                first = self.spans[word][1]
        return "".join(parts) + self.text[first:last]


Pair = tuple[Sentence, Sentence]
