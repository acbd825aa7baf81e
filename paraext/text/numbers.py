"""The values of the English numbers in a run of words."""

import re
from collections.abc import Sequence

from text_to_num import alpha2digit

# What text2num leaves alone, or would take for a zero. A hyphen is a word of its own here.
RESPELT = {"both": "2", "twice": "2", "o": "_", "-": ""}
# text2num does not join a scale to digits, and writes "2 million" as "2 1000000".
NUMBER = re.compile(
    r"(?<!\S)(?:([0-9][0-9,]*(?:\.[0-9]+)?)(?:st|nd|rd|th|s)?"
    r"(?: (dozen|100|1(?:000)+))?|dozen)(?!\S)"
)


def numbers(forms: Sequence[str]) -> set[float]:
    """
    >>> sorted(numbers("two thousand and 2,000 or twenty - one men in the 3rd".split()))
    [3.0, 21.0, 2000.0]
    """
    text = " ".join(filter(None, (RESPELT.get(form, form) for form in forms)))
    return {
        float(digits.replace(",", "") or 12) * (12 if scale == "dozen" else int(scale or 1))
        for digits, scale in NUMBER.findall(alpha2digit(text, "en", 0))
    }
