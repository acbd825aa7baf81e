"""Finding a correction's sentences. `tests/report/test_locating.py` gives the page these cases."""

import json
from typing import NamedTuple

import pytest

from paraext.base.errors import InputError
from paraext.corrections.locating import Corrections
from paraext.corrections.reading import correction_from_record, read_corrections
from paraext.model.documents import Document

PARTNERS = [f"Partner {k}." for k in range(4)]
RULED, DIED, SON = "The old king ruled.", "The old king died in the cold winter.", "His son came."
KING, WINTER = (0, 12), (21, 36)


class Case(NamedTuple):
    """A side is its index or indices, its text and its span.

    What it comes to is its first index and its span, or a part of Python's and the page's message.
    """

    sentences: list[str]
    sides: list[tuple]
    found: list

    def records(self):
        """Each side has a partner of its own, which tells the records apart."""
        records = []
        for k, (index, text, *span) in enumerate(self.sides):
            a = {"doc": "a", "sentences" if isinstance(index, list) else "sentence": index}
            a |= dict(zip(("start", "end"), span, strict=False))
            b = {"doc": "b", "sentence": k, "text": PARTNERS[k]}
            b |= {"start": 0, "end": 7} if span else {}
            a |= {} if text is None else {"text": text}
            records.append({"group": "g", "a": a, "b": b, "verdict": "accept"})
        return records

    def places(self):
        return {
            k: outcome for k, outcome in enumerate(self.found) if not isinstance(outcome, Misfit)
        }

    def misfits(self):
        return [outcome for outcome in self.found if isinstance(outcome, Misfit)]


class Misfit(NamedTuple):
    warning: str
    reason: str


GONE = Misfit("has no ", "is not in the document")
SEVERAL = Misfit("in several sentences", "in several sentences")
TWICE = Misfit("neither is in its place", "neither is in its place")
ELSEWHERE = Misfit("only in another sentence", "only in another sentence")
NO_PLACE = Misfit("no single new place", "no single new place")
PAST = Misfit("has no sentence 9", "past the end of the document")
SHORT = Misfit("ends before offset 90", "past the end of its sentence")

CASES = {
    "moved": Case(["New.", SON], [(0, SON)], [(1,)]),
    "gone": Case([RULED], [(0, SON)], [GONE]),
    "respelled": Case(["-", "“Cafe\u0301’s”\n shut."], [(0, ' "Café\'s" shut.')], [(1,)]),
    "no text": Case([RULED, SON], [(1, None), (9, None)], [(1,), PAST]),
    "no text, span": Case([SON], [(0, None, 4, 7), (0, None, 4, 90)], [(0, 4, 7), SHORT]),
    "repeated, nearest": Case(["Yes.", "No.", "No.", "Yes."], [(2, "Yes.")], [(3,)]),
    "repeated, midway": Case(["Yes.", "No.", "Yes."], [(1, "Yes.")], [TWICE]),
    "repeated, with a neighbour": Case(
        ["1.", "2.", "3.", "Yes.", "No.", SON, "Yes."], [(3, "Yes."), (2, SON)], [(6,), (5,)]
    ),
    "repeated, between neighbours": Case(
        [RULED, "Yes.", "New.", "Yes.", SON],
        [(2, SON), (1, "Yes."), (0, RULED)],
        [(4,), (1,), (0,)],
    ),
    "repeated, midway after a shift": Case(
        ["1.", SON, "Yes.", "No.", "Yes."], [(0, SON), (2, "Yes.")], [(1,), TWICE]
    ),
    "an index is no neighbour": Case(
        ["1.", "2.", SON, "Yes.", "-", "Yes."],
        [(0, SON), (3, "Yes."), (3, None)],
        [(2,), (5,), (3,)],
    ),
    "segment": Case(["New.", RULED, SON], [([0, 1], f"{RULED} {SON}")], [(1,)]),
    "segment, parted": Case([RULED, "New.", SON], [([0, 1], f"{RULED} {SON}")], [GONE]),
    "span in its sentence": Case(["New.", RULED, DIED], [(1, DIED, *KING)], [(2, *KING)]),
    "span in a respaced sentence": Case(["😀  a b."], [(0, "😀 a b.", 2, 5)], [(0, 3, 6)]),
    "span in a changed sentence": Case([RULED, f"So: {DIED}"], [(1, DIED, *KING)], [(1, 4, 16)]),
    "edited": Case([RULED, DIED.replace("cold", "hard")], [(1, DIED)], [(1,)]),
    "edited and moved": Case(["New.", RULED, DIED.replace("cold", "bold")], [(0, DIED)], [(2,)]),
    "edited in two ways": Case([f"So {DIED}", f"Ah {DIED}"], [(0, DIED)], [GONE]),
    "gone, with a like neighbour": Case(
        [f"So {DIED}"], [(0, DIED), (1, f"So {DIED}")], [GONE, (0,)]
    ),
    "segment, edited": Case([RULED, f"So {DIED}"], [([0, 1], f"{RULED} {DIED}")], [(0,)]),
    "span that is its sentence": Case(
        [RULED, "The old king"], [(1, "The old king", *KING)], [(1, *KING)]
    ),
    "part": Case(["New.", RULED, DIED], [(1, "the cold winter", *WINTER)], [(2, *WINTER)]),
    "part in two": Case(["New.", RULED, DIED], [(1, "The old king", *KING)], [SEVERAL]),
    "part and a heading": Case(["The old king", DIED], [(1, "The old king", *KING)], [SEVERAL]),
    "part in two, with a neighbour": Case(
        ["New.", RULED, DIED, SON], [(1, "The old king", *KING), (2, SON)], [(2, *KING), (3,)]
    ),
    "part in two, neighbours differ": Case(
        ["First.", "New.", RULED, DIED, SON],
        [(0, "First."), (2, "The old king", *KING), (4, "Gone."), (3, SON)],
        [(0,), SEVERAL, GONE, (4,)],
    ),
    "part in equal sentences": Case([DIED, DIED], [(1, "The old king", *KING)], [(1, *KING)]),
    "part at new offsets": Case(
        [RULED, f"Then {DIED}"], [(1, "the cold winter", *WINTER)], [(1, 26, 41)]
    ),
    "part at new offsets, with a neighbour": Case(
        ["New.", RULED, f"Then {DIED}"],
        [(0, RULED), (1, "the cold winter", *WINTER)],
        [(1,), (2, 26, 41)],
    ),
    "part at new offsets, elsewhere": Case(
        [RULED, SON, f"Then {DIED}"], [(1, "the cold winter", *WINTER)], [ELSEWHERE]
    ),
    "part at new offsets, and at its old in another": Case(
        [RULED, f"So: {DIED}"], [(1, "The old king", *KING)], [SEVERAL]
    ),
    "part at two new offsets": Case(["So he (a) ran, he (a)."], [(0, "he (a)", 0, 6)], [NO_PLACE]),
    "part inside a word": Case(["So the end."], [(0, "he", 0, 2)], [GONE]),
}


def places_in(records):
    def place(side):
        first = side["sentences"][0] if "sentences" in side else side["sentence"]
        return first, *(side[key] for key in ("start", "end") if key in side)

    return {place(record["b"])[0]: place(record["a"]) for record in records}


def locate(sentences, given):
    corrections = Corrections(given)
    corrections.locate("g", [Document("a", sentences), Document("b", PARTNERS)])
    return corrections.finished()


def of_records(case, records):
    return locate(case.sentences, (correction_from_record("here", record) for record in records))


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_a_side_is_found_or_reported(case, caplog):
    first = of_records(case, case.records())
    verdicts = first.verdicts.get("g", {})
    assert {key.b.start: (key.a.start, *key.a.span) for key in verdicts} == case.places()
    for message, misfit in zip(caplog.messages, case.misfits(), strict=True):
        assert misfit.warning in message
    assert of_records(case, first.records).verdicts == first.verdicts


def test_a_fragment_is_kept_with_its_whole_sentence():
    (record,) = of_records(CASES["part"], CASES["part"].records()).records
    assert record["a"] == {"doc": "a", "sentence": 2, "start": 21, "end": 36, "text": DIED}


def test_a_misfit_is_stale_until_its_text_has_one_place():
    case = CASES["part in two"]
    (record,) = of_records(case, case.records()).records
    neighbour = Case([], [(0, "New.")], []).records()[0]
    assert record["stale"] and len(of_records(case, [record, neighbour]).verdicts["g"]) == 1
    (record,) = of_records(CASES["part"]._replace(sentences=[DIED]), [record]).records
    assert "stale" not in record and record["a"]["sentence"] == 0


def written(path, *records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def test_each_file_has_its_own_shifts(tmp_path):
    case = CASES["repeated, with a neighbour"]
    paths = [written(tmp_path / f"{k}.jsonl", record) for k, record in enumerate(case.records())]
    assert places_in(locate(case.sentences, read_corrections(paths)).records) == {0: (3,), 1: (5,)}


def test_an_empty_verdict_is_passed_over_and_a_missing_one_is_not(tmp_path):
    (record,) = CASES["moved"].records()
    path = written(
        tmp_path / "c.jsonl", *(record | {"verdict": v} for v in (None, "", " ", "accept"))
    )
    assert [correction.accepted for correction in read_corrections([path])] == [True]
    del record["verdict"]
    with pytest.raises(InputError, match='needs the "verdict"'):
        list(read_corrections([written(path, record)]))
