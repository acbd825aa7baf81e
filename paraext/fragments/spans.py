"""What the fragment rules share: their result type, and the tests that they all apply."""

from collections.abc import Callable
from typing import NamedTuple

from paraext.model.results import Relation
from paraext.model.sentences import Sentence, WordSpan
from paraext.text.tokens import is_word
from paraext.words.links import WordLinks


class Match(NamedTuple):
    """A span of words in each sentence. `relation` is filled in once a judge has read them."""

    a: WordSpan
    b: WordSpan
    score: float
    label: str
    relation: Relation | None = None


Finder = Callable[[Sentence, Sentence, WordLinks], list[Match]]


def words_in(sentence: Sentence, span: WordSpan) -> list[str]:
    """List a span's forms to compare, without punctuation.

    "'s" is left out too, as a replaced "his" has none of its own.
    """
    return [form for form in sentence.forms[span[0] : span[1]] if is_word(form) and form != "'s"]


def is_whole_sentence(sentence: Sentence, span: WordSpan) -> bool:
    """Tell whether a span holds all of its sentence but punctuation."""
    return not any(map(is_word, sentence.forms[: span[0]] + sentence.forms[span[1] :]))


def trimmed(sentence: Sentence, start: int, end: int) -> WordSpan:
    """Drop the punctuation at either end of a span."""
    while start < end and not is_word(sentence.forms[start]):
        start += 1
    while start < end and not is_word(sentence.forms[end - 1]):
        end -= 1
    return start, end


def is_subsumed(x: list[str], y: list[str]) -> bool:
    """Tell whether either list of words stands whole inside the other."""
    short, long = sorted((x, y), key=len)
    return "\0".join(["", *short, ""]) in "\0".join(["", *long, ""]) or not short


def mean_association(links: WordLinks, a: WordSpan, b: WordSpan) -> float:
    """Average the associations of the words in two spans, with unlinked words at 0."""
    values = links.a[a[0] : a[1]].tolist() + links.b[b[0] : b[1]].tolist()
    return float(sum(value for value in values if value > 0) / len(values))
