"""The language of each side of an export: its document's, as far as that is known."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, groupby, islice
from operator import itemgetter

from paraext.base.errors import InputError
from paraext.files.reading import Record
from paraext.runs.reader import Run
from paraext.text.language import SAMPLE, checked_code, language_of, primary

log = logging.getLogger("paraext")
UNKNOWN = "en"
ADVICE = 'give the documents a "language" and align them again'


class Languages:
    """`asked` names the two languages to export. It settles only what the documents leave open."""

    def __init__(self, run: Run, asked: Sequence[str] | None) -> None:
        self.asked = list(map(checked_code, asked or ()))
        self._known: dict[str, dict[str, str | None]] = {}
        for (group, doc), own in groupby(run.records("sentences"), itemgetter("group", "doc")):
            first = list(islice(own, SAMPLE))
            code = first[0].get("language") or language_of([one["text"] for one in first])
            self._known.setdefault(group, {})[doc] = code
        groups = {name: own for name, own in self._known.items() if len(own) > 1}
        if self.asked:
            self._check(groups)
        else:
            for group, documents in groups.items():
                self._known[group] |= _completed(run, group, documents)
        codes = (code or UNKNOWN for own in groups.values() for code in own.values())
        self.all = self.asked or list(dict.fromkeys(codes)) or [UNKNOWN]

    def _check(self, groups: dict[str, dict[str, str | None]]) -> None:
        flag = f"--languages {' '.join(self.asked)}"
        unfit = [
            group
            for group, documents in groups.items()
            if not any(self._fitted(*two) for two in combinations(_codes(documents), 2))
        ]
        if unfit:
            have = ", ".join(f"{doc!r} is {code}" for doc, code in groups[unfit[0]].items() if code)
            message = f"{flag} does not fit group {unfit[0]!r}: {have}"
            if len(unfit) == len(groups):
                raise InputError(f"{message}; if that is wrong, {ADVICE}")
            log.warning("%s; %d of %d groups are left out", message, len(unfit), len(groups))
        blind = next((own for own in groups.values() if not any(own.values())), None)
        if blind and len(set(self.asked)) > 1:
            taken = f"{next(iter(blind))!r}, the first by name, is taken for {self.asked[0]}"
            log.warning("the languages cannot be told, so %s; if that is wrong, %s", taken, ADVICE)

    def of(self, group: str, doc: str) -> str:
        return self._known[group][doc] or UNKNOWN

    def are_many(self, group: str) -> bool:
        """Whether the group has over two documents, each in a language of its own."""
        codes = list(self._known[group].values())
        return not self.asked and all(codes) and 2 < len(codes) == len(set(codes))

    def variants(
        self, records: Iterable[Record]
    ) -> Iterator[tuple[Record, list[tuple[str, Record]]]]:
        """Each record of the asked languages, with its sides and their codes, the source first."""
        for record in records:
            sides = record["a"], record["b"]
            known = [self._known[record["group"]][side["doc"]] for side in sides]
            codes = self._fitted(*known) if self.asked else [own or UNKNOWN for own in known]
            if codes:
                yield (
                    record,
                    sorted(zip(codes, sides, strict=True), key=lambda v: self.all.index(v[0])),
                )

    def _fitted(self, a: str | None, b: str | None) -> list[str] | None:
        """The asked codes, in the order of the two sides. The very codes beat their languages."""
        for form in str.lower, primary:
            for codes in self.asked, self.asked[::-1]:
                if all(
                    not own or form(own) == form(code)
                    for own, code in zip((a, b), codes, strict=True)
                ):
                    return codes
        return None


def _completed(run: Run, group: str, documents: dict[str, str | None]) -> dict[str, str | None]:
    """A document too short to tell is in the language of the others, unless it is a translation."""
    known = set(filter(None, documents.values()))
    unknown = [doc for doc, code in documents.items() if not code]
    if unknown and run.manifest["settings"].get("preset") == "bitext":
        raise InputError(
            f"the language of {unknown[0]!r} in group {group!r} cannot be told; pass --languages, "
            f"or {ADVICE}"
        )
    return dict.fromkeys(unknown, known.pop() if len(known) == 1 else None)


def _codes(documents: dict[str, str | None]) -> list[str | None]:
    """Their codes, and no code more than twice."""
    counts = Counter(documents.values())
    return [code for code, count in counts.items() for _ in range(min(count, 2))]
