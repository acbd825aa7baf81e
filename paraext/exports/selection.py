"""Which of a run's records an export holds."""

import hashlib
import logging
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import NamedTuple, TypeVar

import msgspec

from paraext.base.errors import InputError
from paraext.files.reading import Record
from paraext.model.lexicon import Rewording
from paraext.model.sentences import Sentence
from paraext.runs.reader import Run
from paraext.text.tokens import is_word, tokenise
from paraext.text.wording import wording

log = logging.getLogger("paraext")
T = TypeVar("T")
Pair = tuple[Record, list[Record]]  # What is said of a pair, and its sides.


class Selection(NamedTuple):
    """The filters of an export.

    `lowest` has the least value for some keys. Without `relations`, any will do. With `conflicts`,
    only the pairs that have one pass.
    """

    lowest: Mapping[str, float]
    relations: Collection[str] | None = None
    unique: bool = False
    conflicts: bool = False

    def __bool__(self) -> bool:
        return bool(self.lowest or self.relations or self.unique or self.conflicts)

    @property
    def needs_judgement(self) -> bool:
        return bool(self.relations or self.conflicts or "meaning" in self.lowest)

    def check(self, run: Run, kind: str) -> None:
        """Refuse a filter that is out of range, or that the run's records cannot answer."""
        if kind == "lexicon":
            if self.needs_judgement or not 0 <= self.lowest.get("score", 0) <= 1:
                raise InputError("the lexicon takes --min-score and --min-wording, from 0 to 1")
            return
        first = next(run.records(kind), None)
        for key, least in self.lowest.items():
            # A score may be a cosine, or on the scale of a caller's own similarity.
            is_out_of_range = not 0 <= least <= 1
            if key == "score":
                is_out_of_range = least > 1 >= (first or {}).get(key, 0)
            if is_out_of_range:
                raise InputError(f"{key} is from 0 to 1, so --min-{key} {least} is not")
        needed = [key for key in self.lowest if key != "wording"]
        if self.relations:
            needed.append("relation")
        if self.conflicts:
            needed.append("conflicts")
        for key in needed:
            if first and key not in first:
                lack = f"have no {key} field" if key == "conflicts" else f"have no {key}"
                raise InputError(f"the {kind} of {run.folder} {lack}; {_advice(kind, key)}")

        if (
            self.conflicts
            and first
            and all(record["conflicts"] is None for record in run.records(kind))
        ):
            raise InputError(
                f"the {kind} of {run.folder} were not judged; conflicts are found in English only"
            )

    def of(self, run: Run, kind: str) -> Iterator[Record]:
        """Yield the run's records of this kind that pass."""
        if kind == "lexicon":
            return _noting_if_empty(map(msgspec.to_builtins, self.rewordings(run)))
        if not self:
            return run.records(kind)
        return self.among(
            lambda: run.records(kind), lambda record: (record, [record["a"], record["b"]])
        )

    def rewordings(self, run: Run) -> Iterator[Rewording]:
        """Yield the lexicon's entries. No judge has seen them, so none passes a filter on that."""
        if self.needs_judgement:
            return iter(())
        least = self.lowest.get("wording", 0)
        entries = run.lexicon(self.lowest.get("score"))
        return (x for x in entries if wording(*map(tokenise, (x.phrase, x.paraphrase))) >= least)

    def among(self, items: Callable[[], Iterable[T]], pair: Callable[[T], Pair]) -> Iterator[T]:
        """Yield the items that pass. `pair` gives the record and the sides of an item.

        Of duplicates, the one with the highest score stays, so the items are read twice.
        """

        def passing() -> Iterator[T]:
            return (item for item in items() if self.keeps(*pair(item)))

        if not self.unique:
            return passing()
        best: dict[bytes, tuple[float, int]] = {}
        for index, (record, sides) in enumerate(map(pair, passing())):
            key, rank = _words(sides), (-record["score"], index)
            best[key] = min(rank, best.get(key, rank))
        chosen = {index for _, index in best.values()}
        return (item for index, item in enumerate(passing()) if index in chosen)

    def keeps(self, record: Record, sides: list[Record]) -> bool:
        """Tell whether a pair passes, if duplicates are left aside."""
        if "wording" in self.lowest and "wording" not in record:
            record = record | {
                "wording": wording(*(Sentence(side["text"]).words for side in sides[:2]))
            }
        if self.conflicts and not record.get("conflicts"):
            return False
        if record.get("reviewed") and record.get("meaning", 0) is None:  # No judge has seen it.
            return bool(record.get("wording", 1) >= self.lowest.get("wording", 0))
        enough = all((record[key] or 0) >= least for key, least in self.lowest.items())
        return enough and (not self.relations or record["relation"] in self.relations)


def _noting_if_empty(entries: Iterator[Record]) -> Iterator[Record]:
    if first := next(entries, None):
        yield first
        yield from entries
    else:
        log.info(
            "the lexicon is empty: no rewording recurs; it needs more text, or closer versions"
        )


def _words(sides: list[Record]) -> bytes:
    """Hash the words of a pair, whatever their case, spacing, punctuation and direction."""
    texts = (" ".join(filter(is_word, Sentence(side["text"]).forms)) for side in sides)
    return hashlib.sha256("\n".join(sorted(texts)).encode()).digest()[:16]


def _advice(kind: str, key: str) -> str:
    if kind != "fragments":
        return f"`extract` and `align --relations` judge {kind}"
    advice = {"meaning": "use --min-score", "conflicts": "no fragment has one"}
    return advice.get(key, "`extract` again")
