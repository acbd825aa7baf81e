"""Reading a sentence's amounts, dates and times, and telling whether two are the same."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import isclose
from typing import NamedTuple
from unicodedata import normalize, numeric

from paraext.conflicts.units import Unit, is_currency_sign, units_named
from paraext.model.sentences import Sentence
from paraext.text.numbers import SCALES, is_numeral, numbers

WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
MONTHS = """january,jan february,feb march,mar april,apr may june,jun july,jul august,aug
september,sep,sept october,oct november,nov december,dec"""
CALENDAR = {
    name: (dimension, float(number))
    for dimension, listed in [
        ("weekday", WEEKDAYS),
        ("month", MONTHS),
        ("day from now", "yesterday today,tonight tomorrow"),
    ]
    for number, names in enumerate(listed.split(), 1)
    for name in names.split(",")
}
ALSO_OTHER_WORDS = frozenset(["may", "march", "mar", "august", "jan"])
DIGITS_AND_REST = re.compile(r"([-−]?)([0-9]+(?:[.,][0-9]+)*)(?::([0-9]{2}))?-?(.*)")
SHORT_SCALES = {"k": 1e3, "m": 1e6, "mn": 1e6, "bn": 1e9, "b": 1e9, "tn": 1e12}
HALF_DAYS = {"am": 0, "a.m.": 0, "a.m": 0, "pm": 12, "p.m.": 12, "p.m": 12}
OTHER_NUMERALS = {"once": 1, "twice": 2, "thrice": 3, "half": 0.5}
FRACTION = re.compile("[¼-¾⅐-⅞]")
SMALL = re.compile("[1-9]|10")
POWER = re.compile("⁻?[⁰¹²³⁴-⁹]{1,2}")
PER = "/", "per", "a", "an", "each", "every"
MINUS = "-", "−", "–"
BEFORE_A_UNIT = "-", "°", "degree", "degrees", "us", "u.s.", "per"
# The words before a number that make it a lower bound, an upper one or a rough figure.
HEDGES = dict.fromkeys(["more than", "over", "at least", "above", "exceeding", ">", "≥"], 1)
HEDGES |= dict.fromkeys(["less than", "fewer than", "under", "up to", "nearly", "almost"], -1)
HEDGES |= dict.fromkeys(["at most", "below", "<", "≤"], -1)
HEDGES |= dict.fromkeys(["about", "around", "some", "roughly", "approximately", "close to"], 0)
PADDING = 5 * [""]  # After a sentence, so that looking ahead needs no test.
CONVERTED = 0.04  # How far apart two figures may be that are in different units.
KMH_IN_MS = 3.6  # Kilometres an hour, in a metre a second.
LARGE = 1e6  # From here on, a figure may be rounded with no word to say so.
ROUGH, BOUNDED = 0.15, 0.5  # How far a figure may be from a rough one, and beyond a bound.


class Quantity(NamedTuple):
    """A number with its sign and unit, or a name from the calendar.

    Its words are from `start` to `end`, and the first numeral is at `head`. `units` has each unit
    that it may be in. `hedge` is one of HEDGES' values, if it has such a word. `per` is the unit
    that a rate is divided by.
    """

    start: int
    head: int
    end: int
    value: float
    units: tuple[Unit, ...] = ()
    hedge: int | None = None
    per: Unit | None = None

    def shifted(self, words: int) -> "Quantity":
        return self._replace(start=self.start + words, head=self.head + words, end=self.end + words)

    @property
    def is_calendar(self) -> bool:
        return any(dimension in ("weekday", "month", "day from now") for dimension, _ in self.units)


def starts_number(form: str) -> bool:
    in_digits = DIGITS_AND_REST.match(form) or FRACTION.fullmatch(form)
    return bool(in_digits) or is_numeral(form) or form in OTHER_NUMERALS


def is_calendar_word(form: str, is_name: bool) -> bool:
    name = form.removesuffix(".")
    return name in CALENDAR and (is_name or name not in ALSO_OTHER_WORDS)


def quantities_at(sentence: Sentence, heads: list[int]) -> Iterator[Quantity]:
    """Read the quantities that start at these words. One may take up several of them."""
    end = 0
    for head in heads:
        form = sentence.forms[head]
        if head < end or _is_no_number(sentence.forms, head):
            continue
        if form.removesuffix(".") in CALENDAR:
            dimension, number = CALENDAR[form.removesuffix(".")]
            quantity = Quantity(head, head, head + 1, number, ((dimension, 1),))
        else:
            quantity = _read_amount(sentence, head)
        end = quantity.end
        yield quantity


def _is_no_number(forms: Sequence[str], head: int) -> bool:
    """Tell whether a numeral has another sense here, as in "no one" and "she once said"."""
    following = forms[head + 1 : head + 2]
    if forms[head] == "once":
        return not (following and following[0] in PER)
    if forms[head] == "half":
        return not (following and following[0] in ("a", "an"))
    return forms[head] == "one" and forms[head - 1] in ("no", "-", "any")


def _read_amount(sentence: Sentence, head: int) -> Quantity:
    """Read a number, and then its unit, its currency, its sign and its hedge."""
    forms, tokens = [*sentence.forms, *PADDING], [*sentence.words, *PADDING]
    value, end, suffix = _read_number(forms, head)
    suffix = tokens[head][len(tokens[head]) - len(suffix) :]
    start = head - is_currency_sign(forms[head - 1])
    unit_at = end + (forms[head] == "half")
    while not suffix and forms[unit_at] in BEFORE_A_UNIT:
        unit_at += 1
    unit_name = suffix or tokens[unit_at]
    units = units_named(unit_name) or units_named(unit_name.removesuffix("."))
    if forms[unit_at - 1 : unit_at + 1] == ["per", "cent"]:
        units = units_named("%")
    elif forms[unit_at - 1] == "per" or unit_name in ("s", "S"):  # As in "the 1990s".
        units = []
    if unit_name.lower() in HALF_DAYS:
        value, units = value % 12 + HALF_DAYS[unit_name.lower()], [("clock", 1)]
    if start < head:
        scale = SHORT_SCALES.get(unit_name.lower(), 1)
        value, units = value * scale, units_named(forms[start])
        end += scale > 1 and not suffix
    elif units and not suffix:
        end = unit_at + 1
    if forms[start - 1] in ("minus", "negative") or _has_minus_sign(sentence, start):
        start, value = start - 1, -value
    hedge = HEDGES.get(f"{forms[start - 2]} {forms[start - 1]}", HEDGES.get(forms[start - 1]))
    return _with_rate(Quantity(start, head, end, value, tuple(units), hedge), forms, tokens)


def _with_rate(quantity: Quantity, forms: list[str], tokens: list[str]) -> Quantity:
    """Read on, as in "mg/kg" and "three times a day". A length by a time is a speed."""
    at = quantity.end + (forms[quantity.end] == "times")
    divisors = units_named(tokens[at + 1].removesuffix(".")) if forms[at] in PER else []
    if not divisors:
        return quantity
    quantity, (dimension, size) = quantity._replace(end=at + 2), divisors[0]
    if dimension == "time" and (length := dict(quantity.units).get("length")):
        return quantity._replace(units=(("speed", KMH_IN_MS * length / size),))
    return quantity._replace(per=divisors[0])


def _read_number(forms: list[str], head: int) -> tuple[float, int, str]:
    """Read the number at a word: its value, its end, and any letters joined to its digits."""
    if forms[head] in OTHER_NUMERALS:
        return OTHER_NUMERALS[forms[head]], head + 1, ""
    if in_signs := _read_fraction_or_power(*forms[head : head + 3]):
        return in_signs[0], head + in_signs[1], ""
    if in_digits := DIGITS_AND_REST.match(forms[head]):
        sign, digits, minutes, suffix = in_digits.groups()
        end = head + 1
        while forms[end] in SCALES and not suffix:
            end += 1
        values = _values((digits, *forms[head + 1 : end])) or _values((digits.replace(".", ""),))
        value = min(values, default=0) + int(minutes or 0) / 60
        return -value if sign else value, end, suffix
    end = head + 1
    while True:
        following = end + (forms[end] in ("-", "and"))
        longer = _values(tuple(forms[head : following + 1])) if is_numeral(forms[following]) else ()
        if len(longer) != 1 or longer == _values(tuple(forms[head:end])):
            return min(_values(tuple(forms[head:end]))), end, ""
        end = following + 1


def _read_fraction_or_power(first: str, second: str, third: str) -> tuple[float, int] | None:
    """Read "½", "1 ½", "1/2" or "10⁶" from three words: the value, and the words that it takes."""
    if FRACTION.fullmatch(first):
        return numeric(first), 1
    if not SMALL.fullmatch(first):
        return None
    if FRACTION.fullmatch(second):
        return int(first) + numeric(second), 2
    if power := POWER.fullmatch(second + third) or POWER.fullmatch(second):
        exponent = int(normalize("NFKC", power[0]).replace("−", "-"))
        return float(first) ** exponent, 2 + (power[0] != second)
    if second == "/" and SMALL.fullmatch(third) and int(first) < int(third):
        return int(first) / int(third), 3
    return None


@lru_cache(maxsize=1 << 12)
def _values(forms: tuple[str, ...]) -> tuple[float, ...]:
    return tuple(sorted(numbers(forms)))


def _has_minus_sign(sentence: Sentence, start: int) -> bool:
    """Tell whether a dash is joined to this word, and not to the word before it."""
    if not start or sentence.forms[start - 1] not in MINUS or sentence.spaced[start]:
        return False
    return start == 1 or sentence.spaced[start - 1] or sentence.forms[start - 2] == "("


def comparable_values(a: Quantity, b: Quantity) -> Iterator[tuple[float, float, bool]]:
    """Yield both values in each dimension that they may share, and whether one was converted."""
    if not (a.units and b.units):
        is_clock = ("clock", 1) in a.units + b.units
        if not (a.is_calendar or b.is_calendar):
            yield (a.value % 12, b.value % 12, False) if is_clock else (a.value, b.value, False)
    if {*dict(a.units), *dict(b.units)} == {"celsius", "fahrenheit"}:
        celsius, fahrenheit = (a, b) if "celsius" in dict(a.units) else (b, a)
        yield 32 + 1.8 * celsius.value, fahrenheit.value, True
    for dimension, size in a.units:
        for other_dimension, other_size in b.units:
            if dimension == other_dimension:
                yield a.value * size, b.value * other_size, size != other_size


def are_compatible(a: Quantity, b: Quantity) -> bool:
    """Tell whether two quantities may be one. A number with no unit may have the other's.

    One may be converted, a large one rounded, or a bound or a rough figure that the other keeps to.
    """
    rates = {side.per[0] if side.per else "time" for side in (a, b)}  # "A day" may go unsaid.
    if len(rates) > 1:
        return False
    for x, y, is_converted in comparable_values(a, b):
        if a.per and b.per and a.per != b.per:
            x, y, is_converted = x / a.per[1], y / b.per[1], True
        if (a.hedge or 0) * (b.hedge or 0) < 0 and (a.hedge or 0) * (y - x) <= 0:
            continue  # Nothing lies within both bounds.
        if isclose(x, y, rel_tol=CONVERTED if is_converted else 1e-9):
            return True
        if _is_rounded(x, y) or _is_rounded(y, x):
            return True
        if a.hedge != b.hedge and (_keeps_to(a.hedge, x, y) or _keeps_to(b.hedge, y, x)):
            return True
    return False


def _is_rounded(rough: float, exact: float) -> bool:
    return exact >= LARGE and any(isclose(float(f"{exact:.{k}g}"), rough) for k in (2, 3, 4))


def _keeps_to(hedge: int | None, hedged: float, other: float) -> bool:
    if hedge is None:
        return False
    is_near = isclose(hedged, other, rel_tol=BOUNDED if hedge else ROUGH)
    return is_near and hedge * (other - hedged) >= 0
