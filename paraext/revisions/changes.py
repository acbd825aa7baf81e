"""Each sentence's fate between two versions, and the words that changed."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path
from typing import Literal

from paraext.inputs.sources import WholeReader
from paraext.model.documents import Document, Text, make_document
from paraext.revisions.matching import Match, match_versions, normalise_spacing
from paraext.text.tokens import compose_accents, spans_of, tokenise

Kind = Literal["kept", "edited", "split", "merged", "moved", "deleted", "inserted"]
# Above so many words, the commonest are not matched on their own, which keeps time near linear.
AUTOJUNK_WORDS = 1000


@dataclass(frozen=True, slots=True)
class Change:
    """What became of some sentences.

    `old` and `new` are indices of sentences. Their texts are joined by spaces.
    """

    kind: Kind
    old: list[int]
    new: list[int]
    old_text: str
    new_text: str


def diff(old: Text | Document, new: Text | Document) -> list[Change]:
    """List what became of each sentence, in the new version's order.

    Each version is a text, its sentences, or the Path of a file, of which all text is read.
    """
    a, b = _sentences("old", old), _sentences("new", new)

    def change(match: Match, kind: Kind | None = None) -> Change:
        texts = " ".join(a[k] for k in match.old), " ".join(b[k] for k in match.new)
        return Change(kind or _kind(match, *texts), list(match.old), list(match.new), *texts)

    in_order, moved = match_versions(a, b)
    moved_from = {k for match in moved for k in match.old}
    moved_to = {k: match for match in moved for k in match.new}
    end = Match(range(len(a), len(a)), range(len(b), len(b)))
    changes = []
    i, j = 0, 0
    for match in *in_order, end:
        for k in range(i, match.old.start):
            if k not in moved_from:
                changes.append(change(Match(range(k, k + 1), range(0)), "deleted"))
        for k in range(j, match.new.start):
            if k not in moved_to:
                changes.append(change(Match(range(0), range(k, k + 1)), "inserted"))
            elif k == moved_to[k].new.start:
                changes.append(change(moved_to[k], "moved"))
        if match.old:
            changes.append(change(match))
        i, j = match.old.stop, match.new.stop
    return changes


def _sentences(name: str, version: Text | Document) -> list[str]:
    if isinstance(version, os.PathLike):
        version = WholeReader().only_document(Path(version))
    document = version if isinstance(version, Document) else make_document(name, version)
    return document.sentences


def _kind(match: Match, old: str, new: str) -> Kind:
    if normalise_spacing(old) == normalise_spacing(new):
        return "kept"
    if len(match.new) == len(match.old):
        return "edited"
    return "split" if len(match.new) > len(match.old) else "merged"


def diff_words(change: Change) -> Iterator[tuple[str, str]]:
    """Cut both texts into pieces that are the same and pieces that differ. Spaces do not count.

    >>> list(diff_words(Change("edited", [0], [0], "A red car.", "A car!")))
    [('A', 'A'), (' red', ''), (' car', ' car'), ('.', '!')]
    """
    old, new = (
        _spaced_words(" ".join(compose_accents(text).split()))
        for text in (change.old_text, change.new_text)
    )
    old_words = [word.lstrip() for word in old]
    new_words = [word.lstrip() for word in new]
    matcher = SequenceMatcher(None, old_words, new_words, autojunk=len(new) > AUTOJUNK_WORDS)
    for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        new_piece = "".join(new[new_start:new_end])
        old_piece = new_piece if tag == "equal" else "".join(old[old_start:old_end])
        yield old_piece, new_piece


def _spaced_words(text: str) -> list[str]:
    """Split a text into words, each with the space before it."""
    ends = [end for _, end in spans_of(tokenise(text), text)]
    return [text[start:end] for start, end in zip([0, *ends], ends, strict=False)]
