"""Each sentence's fate between two versions, and the words that changed."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from paraext.model.documents import Document, Text, make_document
from paraext.revisions.matching import Match, matches, plain
from paraext.text.tokens import composed, spans_of, tokenise

Kind = Literal["kept", "edited", "split", "merged", "moved", "deleted", "inserted"]
# Above so many words, the commonest are not matched on their own, which keeps time near linear.
LONG = 1000


@dataclass(frozen=True, slots=True)
class Change:
    """`old` and `new` are indices of sentences. Their texts are joined by spaces."""

    kind: Kind
    old: list[int]
    new: list[int]
    old_text: str
    new_text: str


def diff(old: Text | Document, new: Text | Document) -> list[Change]:
    """What became of each sentence, in the new version's order. Each is a text or its sentences."""
    a, b = (
        (own if isinstance(own, Document) else make_document(name, own)).sentences
        for name, own in (("old", old), ("new", new))
    )

    def change(match: Match, kind: Kind | None = None) -> Change:
        texts = " ".join(a[k] for k in match.old), " ".join(b[k] for k in match.new)
        return Change(kind or _kind(match, *texts), list(match.old), list(match.new), *texts)

    in_order, moved = matches(a, b)
    arrivals = {k: own for own in moved for k in own.new}
    gone, found, i, j = {k for own in moved for k in own.old}, [], 0, 0
    for match in *in_order, Match(range(len(a), len(a)), range(len(b), len(b))):
        lost = (k for k in range(i, match.old.start) if k not in gone)
        found += [change(Match(range(k, k + 1), range(0)), "deleted") for k in lost]
        for k in range(j, match.new.start):
            if k not in arrivals:
                found.append(change(Match(range(0), range(k, k + 1)), "inserted"))
            elif k == arrivals[k].new.start:
                found.append(change(arrivals[k], "moved"))
        found += [change(match)] if match.old else []
        i, j = match.old.stop, match.new.stop
    return found


def _kind(match: Match, old: str, new: str) -> Kind:
    if plain(old) == plain(new):
        return "kept"
    more = len(match.new) - len(match.old)
    return "split" if more > 0 else "merged" if more else "edited"


def pieces(change: Change) -> Iterator[tuple[str, str]]:
    """Both texts, cut into pieces that are the same and pieces that differ. Spaces do not count.

    >>> list(pieces(Change("edited", [0], [0], "A red car.", "A car!")))
    [('A', 'A'), (' red', ''), (' car', ' car'), ('.', '!')]
    """
    old, new = (
        _with_spaces(" ".join(composed(text).split()))
        for text in (change.old_text, change.new_text)
    )
    words = [[word.lstrip() for word in own] for own in (old, new)]
    matcher = SequenceMatcher(None, words[0], words[1], autojunk=len(new) > LONG)
    for tag, i, j, m, n in matcher.get_opcodes():
        yield "".join(new[m:n] if tag == "equal" else old[i:j]), "".join(new[m:n])


def _with_spaces(text: str) -> list[str]:
    """Its words, each with the space before it."""
    ends = [end for _, end in spans_of(tokenise(text), text)]
    return [text[start:end] for start, end in zip([0, *ends], ends, strict=False)]
