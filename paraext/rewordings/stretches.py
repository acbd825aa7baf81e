"""Where two linked sentences differ. Equal words are the only evidence, so any language will do."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import regex
from rapidfuzz.distance import Indel, LCSseq

from paraext.model.sentences import Sentence
from paraext.text.tokens import UNSPACED, is_word, text_of
from paraext.text.wording import normalise_spelling

ALIKE = 0.5  # The likeness of two spellings that start alike, and so are one word.
LONGEST = 3  # Words in a phrase.
LONE_CHARACTER = regex.compile(UNSPACED)
NEEDLESS_SPACE = regex.compile(f"(?<={UNSPACED}) (?={UNSPACED})")
MOST_CONTEXT = 3  # Equal words on one side of a stretch. More say nothing new.


class Words:
    """A sentence's words without its punctuation: their `spellings`, and their token `indices`."""

    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence
        forms = sentence.forms
        self.indices = [index for index, form in enumerate(forms) if is_word(form)]
        spellings = map(forms.__getitem__, self.indices)
        self.spellings = tuple(
            map(normalise_spelling, spellings) if sentence.language == "en" else spellings
        )
        self._phrases: dict[range, str] = {}

    def tokens(self, words: range) -> tuple[int, int]:
        """Find the first token of some words, and the token after their last."""
        return self.indices[words.start], self.indices[words.stop - 1] + 1

    def phrase(self, words: range) -> str:
        """Write some words as a phrase, which is empty if they cross a stop or cut a compound."""
        if words not in self._phrases:
            start, end = self.tokens(words)
            forms = self.sentence.forms[start:end]
            has_stop = len(forms) - forms.count("-") > len(words)
            is_cut = forms[0].startswith("'") or self._is_hyphen(start - 1) or self._is_hyphen(end)
            self._phrases[words] = "" if has_stop or is_cut else _written(forms)
        return self._phrases[words]

    def is_capitalised(self, words: range) -> bool:
        """Tell whether the words have a capital. A single letter, such as "I", does not count."""
        tokens = self.sentence.words[slice(*self.tokens(words))]
        return any(token[0].isupper() and len(token) > 1 for token in tokens)

    def _is_hyphen(self, token: int) -> bool:
        sentence = self.sentence
        return 0 < token < len(sentence.forms) and (
            sentence.forms[token] == "-" and not sentence.spaced[token]
        )


def _written(forms: list[str]) -> str:
    """Join forms. In a script without spaces, one character is mostly part of a word."""
    text = text_of(forms)
    if text.isascii():
        return text
    return "" if LONE_CHARACTER.fullmatch(text) else str(NEEDLESS_SPACE.sub("", text))


class Stretch(NamedTuple):
    """The words of two sentences between the same neighbours.

    `before` and `after` count the equal words on either side. A sentence's end counts as one.
    """

    a: range
    b: range
    before: int
    after: int

    @property
    def is_short(self) -> bool:
        return len(self.a) <= LONGEST and len(self.b) <= LONGEST

    @property
    def context(self) -> int:
        return self.before + self.after


def differing_stretches(a: Words, b: Words) -> Iterator[Stretch]:
    """Yield what lies between the words of the longest common subsequence, if both have words.

    >>> a, b = (Words(Sentence(f"We saw {it} far off.")) for it in ("an isle", "the reef"))
    >>> list(differing_stretches(a, b))
    [Stretch(a=range(2, 4), b=range(2, 4), before=2, after=2)]
    """
    if b.spellings < a.spellings:  # Ties must not depend on which sentence comes first.
        for words_b, words_a, before, after in differing_stretches(b, a):
            yield Stretch(words_a, words_b, before, after)
        return
    blocks = LCSseq.editops(a.spellings, b.spellings).as_matching_blocks()
    end_a = end_b = 0
    before = 1
    for start_a, start_b, size in blocks if len(blocks) > 1 else ():
        after = min(size, MOST_CONTEXT) or 1
        if start_a > end_a and start_b > end_b:
            stretch = Stretch(range(end_a, start_a), range(end_b, start_b), before, after)
            yield from _word_by_word(a, b, stretch) or [stretch]
        end_a, end_b, before = start_a + size, start_b + size, after


def _word_by_word(a: Words, b: Words, stretch: Stretch) -> list[Stretch]:
    """Cut a stretch of two words for two, if those of one pair are forms of one word.

    Such a pair is as good as an equal neighbour: "art" and "are" in "thou art" and "you are".
    """
    if not len(stretch.a) == len(stretch.b) == 2:
        return []
    (a1, a2), (b1, b2) = stretch.a, stretch.b
    pairs = (a.spellings[a1], b.spellings[b1]), (a.spellings[a2], b.spellings[b2])
    if not any(x[:2] == y[:2] and Indel.normalized_similarity(x, y) >= ALIKE for x, y in pairs):
        return []
    first = Stretch(stretch.a[:1], stretch.b[:1], stretch.before, 1)
    return [first, Stretch(stretch.a[1:], stretch.b[1:], 1, stretch.after)]


def known_parts(
    a: Words, b: Words, stretch: Stretch, partners: Mapping[str, Mapping[str, float]]
) -> Iterator[Stretch]:
    """Yield the known rewordings in a stretch, taking them off its two ends while there are any.

    `partners` has the score of each phrase's paraphrases.
    """
    rest_a, rest_b, before, after = stretch
    while rest_a and rest_b:
        found = []
        for from_start in True, False:
            for words_a in _ends(rest_a, from_start):
                scores = partners.get(a.phrase(words_a), {})
                for words_b in _ends(rest_b, from_start) if scores else ():
                    if score := scores.get(b.phrase(words_b)):
                        is_whole = (words_a, words_b) == (rest_a, rest_b)
                        found.append(((is_whole, score, from_start), words_a, words_b))
        if not found:
            return
        (is_whole, _, from_start), words_a, words_b = max(found, key=lambda option: option[0])
        yield Stretch(words_a, words_b, before * from_start, after * (is_whole or not from_start))
        if from_start:
            rest_a, rest_b, before = rest_a[len(words_a) :], rest_b[len(words_b) :], 0
        else:
            rest_a, rest_b, after = rest_a[: -len(words_a)], rest_b[: -len(words_b)], 0


def _ends(words: range, from_start: bool) -> list[range]:
    """List the phrases that the words start with, or else those that they end with."""
    sizes = range(1, min(len(words), LONGEST) + 1)
    return [words[:size] if from_start else words[-size:] for size in sizes]
