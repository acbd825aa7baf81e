"""The language of each side of an export: its document's, as far as that is known."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, groupby, islice
from operator import itemgetter

from paraext.base.errors import InputError
from paraext.files.reading import Record
from paraext.runs.reader import Run
from paraext.text.language import (
    SAMPLE_SENTENCES,
    check_language_code,
    language_of,
    primary_language,
)

log = logging.getLogger("paraext")
UNKNOWN = "en"
ADVICE = 'give the documents a "language" and align them again'


class Languages:
    """The languages of a run's documents.

    `asked` names the two languages to export. It settles only what the documents leave open.
    """

    def __init__(self, run: Run, asked: Sequence[str] | None) -> None:
        self.asked = list(map(check_language_code, asked or ()))
        self._known: dict[str, dict[str, str | None]] = {}
        for (group, doc), records in groupby(run.records("sentences"), itemgetter("group", "doc")):
            first = list(islice(records, SAMPLE_SENTENCES))
            code = first[0].get("language") or language_of([record["text"] for record in first])
            self._known.setdefault(group, {})[doc] = code
        for group, by_doc in self._known.items():
            self._known[group] = {doc: by_doc[doc] for doc in run.in_named_order(group, by_doc)}
        groups = {name: by_doc for name, by_doc in self._known.items() if len(by_doc) > 1}
        if self.asked:
            self._check(groups)
        else:
            for group, documents in groups.items():
                self._known[group] |= _completed(run, group, documents)
        codes = (code or UNKNOWN for by_doc in groups.values() for code in by_doc.values())
        self.all = self.asked or list(dict.fromkeys(codes)) or [UNKNOWN]

    def _check(self, groups: dict[str, dict[str, str | None]]) -> None:
        flag = f"--languages {' '.join(self.asked)}"
        unfit = [
            group
            for group, documents in groups.items()
            if not any(self._asked_codes(*two) for two in combinations(_codes(documents), 2))
        ]
        if unfit:
            have = ", ".join(f"{doc!r} is {code}" for doc, code in groups[unfit[0]].items() if code)
            message = f"{flag} does not fit group {unfit[0]!r}: {have}"
            if len(unfit) == len(groups):
                raise InputError(f"{message}; if that is wrong, {ADVICE}")
            log.warning("%s; %d of %d groups are left out", message, len(unfit), len(groups))
        blind = next((by_doc for by_doc in groups.values() if not any(by_doc.values())), None)
        if blind and len(set(self.asked)) > 1:
            taken = f"{next(iter(blind))!r}, the first, is taken for {self.asked[0]}"
            log.warning("the languages cannot be told, so %s; if that is wrong, %s", taken, ADVICE)

    def of(self, group: str, doc: str) -> str:
        return self._known[group][doc] or UNKNOWN

    def are_many(self, group: str) -> bool:
        """Say whether the group has over two documents, each in a language of its own."""
        codes = list(self._known[group].values())
        return not self.asked and all(codes) and 2 < len(codes) == len(set(codes))

    def variants(
        self, records: Iterable[Record]
    ) -> Iterator[tuple[Record, list[tuple[str, Record]]]]:
        """Yield each record in the asked languages, with its codes and sides, the source first."""
        for record in records:
            named = list(self._known[record["group"]])
            sides = sorted((record["a"], record["b"]), key=lambda side: named.index(side["doc"]))
            known = [self._known[record["group"]][side["doc"]] for side in sides]
            codes = self._asked_codes(*known) if self.asked else [code or UNKNOWN for code in known]
            if codes:
                yield (
                    record,
                    sorted(
                        zip(codes, sides, strict=True),
                        key=lambda variant: self.all.index(variant[0]),
                    ),
                )

    def _asked_codes(self, a: str | None, b: str | None) -> list[str] | None:
        """Order the asked codes to suit two sides. An exact code beats its primary language."""
        for form in str.lower, primary_language:
            for codes in self.asked, self.asked[::-1]:
                if all(
                    not known or form(known) == form(code)
                    for known, code in zip((a, b), codes, strict=True)
                ):
                    return codes
        return None


def _completed(run: Run, group: str, documents: dict[str, str | None]) -> dict[str, str | None]:
    """Give a document too short to tell the language of the others, unless it is a translation."""
    known = set(filter(None, documents.values()))
    unknown = [doc for doc, code in documents.items() if not code]
    settings = run.manifest["settings"]
    # Before format 3, only the preset says that the documents are translations.
    if unknown and settings.get("translations", settings.get("preset") == "bitext"):
        raise InputError(
            f"the language of {unknown[0]!r} in group {group!r} cannot be told; pass --languages, "
            f"or {ADVICE}"
        )
    return dict.fromkeys(unknown, known.pop() if len(known) == 1 else None)


def _codes(documents: dict[str, str | None]) -> list[str | None]:
    """List the documents' codes, with none more than twice."""
    counts = Counter(documents.values())
    return [code for code, count in counts.items() for _ in range(min(count, 2))]
