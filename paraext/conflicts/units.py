"""Units of measure, by the words and signs that follow a number.

A general library of units reads "pm" as picometres and most short words as some unit, and takes
longer to load than a small run does.
"""

import unicodedata
from collections import defaultdict
from functools import cache
from itertools import product

Unit = tuple[str, float]  # A dimension, and the size in that dimension's first unit.
PREFIXES = {
    ("", ""): 1,
    ("n", "nano"): 1e-9,
    ("µ", "micro"): 1e-6,
    ("μ", "micro"): 1e-6,
    ("mc", "micro"): 1e-6,
    ("m", "milli"): 1e-3,
    ("c", "centi"): 1e-2,
    ("k", "kilo"): 1e3,
    ("M", "mega"): 1e6,
    ("G", "giga"): 1e9,
    ("T", "tera"): 1e12,
}
# For each dimension, the symbols and the names that take those prefixes.
METRIC = {
    "mass": ("g", "gram gramme"),
    "length": ("m", "metre meter"),
    "volume": ("l L", "litre liter"),
    "time": ("s", "second"),
    "power": ("W", "watt"),
    "energy": ("Wh", ""),
    "voltage": ("V", "volt"),
    "frequency": ("Hz", "hertz"),
    "bytes": ("B", "byte"),
    "bits": ("b", "bit"),
}
DAY, YEAR = 86_400, 365.25 * 86_400
OTHERS: dict[str, dict[str, float]] = {
    "mass": {"kilo": 1e3, "ton tonne": 1e6, "pound lb": 453.59, "ounce oz": 28.35},
    "length": {"inch": 0.0254, "foot feet ft": 0.3048, "yard": 0.9144, "mile": 1609.3},
    "area": {"acre": 1, "hectare": 2.471},
    "volume": {"gallon": 3.785, "pint": 0.473, "teaspoon tsp": 0.005, "tablespoon tbsp": 0.015},
    "time": {"minute min": 60, "hour hr h": 3600, "day": DAY, "week": 7 * DAY}
    | {"fortnight": 14 * DAY, "month": YEAR / 12, "year": YEAR, "decade": 10 * YEAR}
    | {"century centuries": 100 * YEAR},
    "speed": {"kph kmh": 1, "mph": 1.609, "knot": 1.852},
    "share": {"% percent pct": 1, "‰": 0.1},
    "celsius": {"c celsius centigrade": 1},
    "fahrenheit": {"f fahrenheit": 1},
    "dollar": {"dollar usd": 1, "cent": 0.01},
    "euro": {"euro eur": 1, "cent": 0.01},
    "pound": {"pound gbp": 1, "pence penny": 0.01},
    "yen": {"yen jpy ¥": 1},
    "yuan": {"yuan rmb cny renminbi ¥": 1},
    "rupee": {"rupee inr": 1},
    "franc": {"franc chf": 1},
    "ruble": {"ruble rouble": 1},
    "won": {"krw": 1},
    "peso": {"peso": 1},
}


@cache
def _units() -> dict[str, list[Unit]]:
    units = defaultdict(list)
    for dimension, (symbols, names) in METRIC.items():
        for (prefixes, size), symbol in product(PREFIXES.items(), symbols.split()):
            units[prefixes[0] + symbol].append((dimension, size))
        for (prefixes, size), name in product(PREFIXES.items(), names.split()):
            units[prefixes[1] + name].append((dimension, size))
    for dimension, sizes in OTHERS.items():
        for names, size in sizes.items():
            for name in names.split():
                units[name].append((dimension, size))
    return dict(units)


def units_named(token: str) -> list[Unit]:
    """List the units that a token may stand for. Case counts where it tells two apart.

    >>> units_named("mg"), units_named("€"), units_named("Pounds")
    ([('mass', 0.001)], [('euro', 1)], [('mass', 453.59), ('pound', 1)])
    """
    units, lower = _units(), token.lower()
    for name in token, lower, lower.removesuffix("s"), lower.removesuffix("es"):
        if name in units and (len(name) > 1 or name in (lower, token)):
            return units[name]
    if is_currency_sign(token):
        return [(unicodedata.name(token[-1]).lower().removesuffix(" sign").split()[-1], 1)]
    return []


def is_currency_sign(token: str) -> bool:
    """Tell whether the token is a sign such as "$" or "US$"."""
    return bool(token) and unicodedata.category(token[-1]) == "Sc"
