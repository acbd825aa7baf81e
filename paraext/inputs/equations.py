"""Equations on one line, from MathML and from Word's markup."""

import re
from typing import Any

from paraext.text.artefacts import RAISED

Element = Any  # One of lxml's.
RAISABLE = re.compile(r"[-−+()]*[0-9][-−+(),0-9]*")
TO_SUPERSCRIPT = str.maketrans("0123456789-−+()", f"{RAISED}⁻⁻⁺⁽⁾")
ATOM = re.compile(r"[\d.,]+|[^\W\d]|\([^()]*\)|")
# How each element's parts are written, by their roles. MathML's are known by their order.
MATHML = {
    "mfrac": "num den",
    "msup": "e sup",
    "msub": "e sub",
    "msubsup": "e sub sup",
    "munder": "e sub",
    "munderover": "e sub sup",
}
SEPARATORS = {"mtable": "; ", "mtr": ", ", "m": "; ", "mr": ", ", "eqArr": "; "}


def one_line(element: Element) -> str:
    """Write an equation, or a part of one, so that no two read alike."""
    name = _name_of(element)
    children = list(element.iterchildren("{*}*"))
    if name in ("chr", "begChr", "endChr"):  # A sign, such as that of a sum.
        return "".join(element.attrib.values()) if name == "chr" else ""
    if not children:
        return str(element.text or "")
    parts = list(map(one_line, children))
    if name in MATHML:
        return "".join(map(_in_role, MATHML[name].split(), parts))
    if name in ("rad", "mroot"):
        degree, radicand = ["", *parts][-2:] if name == "rad" else (parts[-1], parts[0])
        return f"{degree and _in_role('sup', degree)}√{_bracketed(radicand)}"
    if name == "msqrt":
        return f"√{_bracketed(''.join(parts))}"
    text = SEPARATORS.get(name, "").join(filter(None, parts))
    if name == "d":
        signs = {_name_of(sign): "".join(sign.attrib.values()) for sign in children[0]}
        return f"{signs.get('begChr', '(')}{text}{signs.get('endChr', ')')}"
    return _in_role(name, text)


def _name_of(element: Element) -> str:
    return str(element.tag.rpartition("}")[2])


def _in_role(role: str, text: str) -> str:
    if role == "sup" and RAISABLE.fullmatch(text):
        return text.translate(TO_SUPERSCRIPT)
    sign = {"num": "", "den": "/", "sup": "^", "sub": "_"}.get(role)
    return text if sign is None or not text else sign + _bracketed(text)


def _bracketed(text: str) -> str:
    return text if ATOM.fullmatch(text) else f"({text})"
