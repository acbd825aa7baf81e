"""The values of the English numbers in a sequence of words."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from math import prod

from text_to_num import alpha2digit

SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
SCALES["trillion"] = 10**12
UNKNOWN_SCALES = "dozen", "trillion"  # To text2num.
# What text2num leaves alone, or would take for an exact number. A hyphen is a word here.
RESPELT = {"both": "2", "twice": "2", "o": "_", "-": ""} | {f"{word}s": "_" for word in SCALES}
DIGITS = r"([0-9][0-9,]*(?:\.[0-9]+)?)(?:st|nd|rd|th|s)?"
DECIMAL_COMMA = re.compile(r"0,[0-9]+|[0-9]+,(?:[0-9]{1,2}|[0-9]{4,})")
NUMBER = re.compile(rf"(?<!\S)(?:{DIGITS}|(?=\*[0-9]))((?: ?\*[0-9]+)*)(?!\S)")


def numbers(forms: Sequence[str]) -> set[float]:
    """Return the values of the numbers among the forms, whether in words or in digits.

    >>> sorted(numbers("two thousand and 2,000 or twenty - one men in the 3rd".split()))
    [3.0, 21.0, 2000.0]
    """
    text = alpha2digit(" ".join(filter(None, _respell(forms))), "en", 0)
    return {
        float(_decimal(digits or "1") * prod(map(int, factors.split("*")[1:])))
        for digits, factors in NUMBER.findall(text)
    }


def _decimal(digits: str) -> Decimal:
    """Read digits. A single comma that does not set off thousands is a decimal one."""
    return Decimal(digits.replace(",", "." if DECIMAL_COMMA.fullmatch(digits) else ""))


@lru_cache(maxsize=1 << 16)
def is_numeral(form: str) -> bool:
    return bool(numbers([form]))


def _respell(forms: Sequence[str]) -> Iterator[str]:
    """Respell the forms for text2num.

    A scale that it would not join to its number becomes a factor: "2 *1000000".
    """
    previous = ""
    for index, form in enumerate(forms):
        after_digits = previous[:1] == "*" or re.fullmatch(DIGITS, previous)
        if form in SCALES and (after_digits or form in UNKNOWN_SCALES):
            previous = f"*{SCALES[form]}"
        elif form == "and" and previous in SCALES and previous in forms[index : index + 4]:
            previous = "_"  # Between two hundred and three hundred.
        else:
            previous = RESPELT.get(form, form)
        yield previous
