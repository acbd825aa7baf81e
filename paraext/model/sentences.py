"""A sentence, with what the stages know of it. A stage that learns more returns a copy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from paraext.base.arrays import Floats
from paraext.text.artefacts import printed_spans, remove_artefacts
from paraext.text.stems import content_test, stemmer
from paraext.text.tokens import fold, fold_all, spans_of, stem, tokenise
from paraext.trees import Parse

MOST_WORDS = 1000  # In a sentence whose words are linked, or searched for rewordings.


class Reading(NamedTuple):
    """What the built-in network makes of a sentence: a unit vector for each word, and a parse."""

    vectors: Floats
    parse: Parse


@dataclass(frozen=True, eq=False, repr=False)
class Sentence:
    """A sentence, with its words and whatever the stages have learnt of it.

    `text` is as the user gave it. It is tokenised when first needed, unless `tokens` are given.

    `replaced` has the name that each replaced pronoun reads as. `language` is that of its stems
    and stop words. `known_parse` and `word_vectors` are from the parser and the aligner that were
    chosen, and so need not be those of its `reading`.
    """

    text: str
    tokens: Sequence[str] | None = None
    known_parse: Parse | None = None
    word_vectors: Floats | None = None
    replaced: Mapping[int, str] = field(default_factory=dict)
    language: str = "en"
    reading: Reading | None = None

    @property
    def parse(self) -> Parse:
        """The `known_parse`, which must be there."""
        if self.known_parse is None:
            raise AttributeError("the sentence has not been parsed")
        return self.known_parse

    def with_parse(self, parse: Parse) -> "Sentence":
        return self._with(known_parse=parse)

    def with_word_vectors(self, vectors: Floats) -> "Sentence":
        return self._with(word_vectors=vectors)

    def with_reading(self, reading: Reading) -> "Sentence":
        return self._with(reading=reading)

    def _with(self, **changes: object) -> "Sentence":
        """Copy the sentence with these changes, keeping its cached properties."""
        new = object.__new__(Sentence)
        vars(new).update(vars(self), **changes)
        return new

    def __repr__(self) -> str:
        return f"Sentence({self.text!r})"

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        """Each word's offsets in `text`."""
        spans = spans_of(self.words, self.cleaned)
        return spans if self.cleaned == self.text else printed_spans(spans, self.text)

    @cached_property
    def cleaned(self) -> str:
        """The text without print artefacts. If tokens were given, it stays as it is."""
        return remove_artefacts(self.text) if self.tokens is None else self.text

    @cached_property
    def words(self) -> list[str]:
        """The tokens, punctuation included."""
        return tokenise(self.cleaned) if self.tokens is None else list(self.tokens)

    @cached_property
    def forms(self) -> list[str]:
        """Each word as it is compared: folded, or the name that has replaced it."""
        return fold_all(self.words)

    @cached_property
    def stems(self) -> list[str]:
        """The stem of each form."""
        return list(map(stemmer(self.language), self.forms))

    @cached_property
    def content(self) -> list[bool]:
        """Whether each word is neither a stop word nor punctuation."""
        return list(map(content_test(self.language), self.forms))

    @cached_property
    def spaced(self) -> list[bool]:
        """Whether white space comes before each word."""
        return [self.text[start - 1 : start].isspace() for start, _ in self.spans]

    def offsets(self, start: int, end: int) -> tuple[int, int]:
        """Find where a span of words starts and ends in `text`."""
        return self.spans[start][0], self.spans[end - 1][1]

    def with_name(self, pronoun: int, name: str, head: str) -> "Sentence":
        """Copy the sentence, so that a pronoun compares as `head` and reads as `name`.

        With an empty name, the pronoun reads as itself. No word moves.
        """
        forms, stems, content = list(self.forms), list(self.stems), list(self.content)
        forms[pronoun] = fold(head)
        stems[pronoun] = stem(head)
        content[pronoun] = True
        replaced = {**self.replaced, pronoun: name}
        return self._with(forms=forms, stems=stems, content=content, replaced=replaced)


Pair = tuple[Sentence, Sentence]
WordSpan = tuple[int, int]  # A first word, and the word after the last.
Origin = tuple[str, int]  # A sentence's document, and its index there.
Rewordings = frozenset[tuple[str, str]]  # Forms that a corpus puts in each other's place.
