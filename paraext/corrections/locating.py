"""Finding the sentences that corrections are about, in documents that may have changed."""

import json
import logging
from collections.abc import Iterable
from itertools import groupby
from operator import attrgetter

from paraext.base.errors import InputError
from paraext.corrections.contradictions import contradictions
from paraext.corrections.finder import DocumentText, finders_for
from paraext.corrections.reading import Correction, record_of
from paraext.files.reading import Record
from paraext.model.documents import Document, name_order
from paraext.model.verdicts import ReviewedPair, Verdicts

log = logging.getLogger("paraext")


class Corrections:
    """A reviewer's corrections, which are located a group at a time and then give `verdicts`.

    Of two about one pair, the later counts. `waiting` has those that are yet to be located.
    """

    def __init__(self, corrections: Iterable[Correction] = ()) -> None:
        self.verdicts: dict[str, Verdicts] = {}
        self.waiting: dict[str, list[Correction]] = {}
        self._done: list[Correction] = []
        self._misfits: dict[str, tuple[Correction, str]] = {}  # With their causes.
        for correction in corrections:
            self.waiting.setdefault(correction.group, []).append(correction)

    def locate(self, group: str, documents: list[Document]) -> None:
        """Find the sentences of a group's corrections, and warn of those that contradict."""
        texts = {document.name: DocumentText(document.sentences) for document in documents}
        located: dict[ReviewedPair, Correction] = {}
        # Files may be of different ages, so each has its own shifts.
        for _, of_file in groupby(self.waiting.pop(group, []), attrgetter("source")):
            corrections = list(of_file)
            finders = finders_for(corrections, texts)
            for correction in corrections:
                try:
                    sides = [
                        finders[side.doc].find(side, text, correction.stale)
                        for side, text in correction.sides
                    ]
                except InputError as error:
                    self._set_aside(correction._replace(stale=True), str(error))
                    continue
                sides.sort(key=lambda side_and_text: name_order(side_and_text[0].doc))
                (a, _), (b, _) = sides
                pair = ReviewedPair(correction.kind, a, b)
                located[pair] = correction._replace(sides=sides, stale=False)
        self._done += located.values()
        verdicts = {
            pair: accepted
            for pair in sorted(located)
            if (accepted := located[pair].accepted) is not None
        }
        if verdicts:
            self.verdicts[group] = verdicts
        for first, second in contradictions(verdicts):
            cause = "two accepted segments share a sentence, so only this one stands"
            if not verdicts[second]:
                cause = "this accepted pair holds a rejected one, and stands all the same"
            log.warning("%s contradicts %s: %s", located[first].where, located[second].where, cause)

    def finished(self) -> "Corrections":
        """Warn of the corrections that have no place, or whose group never came."""
        for group in list(self.waiting):
            for correction in self.waiting.pop(group):
                self._set_aside(correction, f"there is no group {group!r}")
        for correction, cause in self._misfits.values():
            if correction.accepted is not None:
                message = "%s: this correction no longer fits, and is not applied: %s"
                log.warning(message, correction.where, cause)
            self._done.append(correction)
        self._misfits.clear()
        return self

    @property
    def records(self) -> list[Record]:
        """The verdicts, with today's indices where they were located, in a canonical order."""
        return _canonical(
            correction for correction in self._done if correction.accepted is not None
        )

    @property
    def removals(self) -> list[Record]:
        """The same for the records that take a verdict back."""
        return _canonical(correction for correction in self._done if correction.accepted is None)

    def _set_aside(self, correction: Correction, cause: str) -> None:
        sides = sorted(map(repr, correction.sides))
        self._misfits[repr((correction.group, correction.kind, sides))] = correction, cause


def _canonical(corrections: Iterable[Correction]) -> list[Record]:
    distinct = {json.dumps(record): record for record in map(record_of, corrections)}
    return [distinct[key] for key in sorted(distinct)]
