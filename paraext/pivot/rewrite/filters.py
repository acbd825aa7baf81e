"""What a rewrite must leave alone: names, addresses and the like, meaning, and agreement."""

from collections.abc import Sequence
from itertools import pairwise

from paraext.model.sentences import Sentence, WordSpan
from paraext.pivot.rewrite.substitution import starts_sentence
from paraext.pivot.syntax.constituency import Node, tags_of
from paraext.text.tokens import is_content, stem

OPENERS = frozenset("\"'([«*¿¡")
CLOSERS = frozenset([*"\"')]»*.,;:!?", "'s", "'d", "not", "will", "are", "am", "have"])
PAUSES = "—", "–", "--", "..", "…"


def inner_boundaries(sentence: Sentence) -> set[int]:
    """Find the places between two tokens of one whole, such as an address, "re-start" or "{name}".

    >>> sorted(inner_boundaries(Sentence("(Ask @bob's well-fed dog.)")))
    [3, 6, 7]
    """
    forms = sentence.forms
    starts = [
        k
        for k, spaced in enumerate(sentence.spaced)
        if spaced or not k or forms[k].startswith(PAUSES) or forms[k - 1].startswith(PAUSES)
    ]
    boundaries: set[int] = set()
    for start, end in pairwise([*starts, len(forms)]):
        while start < end and forms[start] in OPENERS:
            start += 1
        while start < end and forms[end - 1] in CLOSERS:
            end -= 1
        boundaries.update(range(start + 1, end))
    return boundaries


def names_in(sentence: Sentence, tags: Sequence[str] | None, span: WordSpan) -> tuple[str, ...]:
    """List the forms of the span's words that are names."""
    return tuple(sentence.forms[k] for k in range(*span) if is_name(sentence, tags, k))


def is_name(sentence: Sentence, tags: Sequence[str] | None, at: int) -> bool:
    """Tell a name by its capital or, where any word would have one, by its tag."""
    word = sentence.words[at]
    if starts_sentence(sentence, at) or sentence.text.isupper():
        return word == "I" or bool(tags and tags[at].startswith("NNP"))
    return word != word.lower()


def is_rewording(phrase: list[str], paraphrase: list[str]) -> bool:
    """Refuse a change of endings or stop words alone, which seldom fits."""
    a, b = ([stem(form) for form in side if is_content(form)] for side in (phrase, paraphrase))
    return a != b or not a


def tags_agree(old: Node, new: Node, start: int, end: int, *, inside: bool) -> bool:
    """Tell whether the words around an edited span keep their tags in the new sentence's tree.

    With `inside`, its first verb must keep its form too, and its first and last nouns their number.
    """
    old_tags, new_tags = tags_of(old), tags_of(new)
    new_end = end + len(new_tags) - len(old_tags)
    if old_tags[:start] != new_tags[:start] or old_tags[end:] != new_tags[new_end:]:
        return False
    if not inside:
        return True
    old_verbs, old_nouns = _head_tags(old_tags[start:end])
    new_verbs, new_nouns = _head_tags(new_tags[start:new_end])
    return (
        old_verbs[:1] == new_verbs[:1]
        and (old_nouns[-1:] == new_nouns[-1:] or not old_tags[end - 1].startswith("NN"))
        and (old_nouns[:1] == new_nouns[:1] or not (old_nouns and new_nouns))
    )


def _head_tags(tags: list[str]) -> tuple[list[str], list[str]]:
    """List the verbs' tags, and those of the nouns that end a compound, names or not."""
    verbs = [tag for tag in tags if tag.startswith(("VB", "MD"))]
    nouns = [
        tag.replace("P", "")
        for tag, following in pairwise([*tags, ""])
        if tag.startswith("NN") and not following.startswith("NN")
    ]
    return verbs, nouns
