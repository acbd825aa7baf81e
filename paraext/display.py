"""Results for the eye: in a terminal, and in a notebook."""

from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from paraext.results import Result

SHOWN, ROWS, COLUMNS = 10, 50, 10


def one_line(text: str) -> str:
    """Without the line breaks and control characters that a terminal would act on."""
    return "".join(c if c.isprintable() else "\ufffd" for c in " ".join(text.split()))


def pair_text(score: float, a: str, b: str) -> str:
    return f"{score:5.2f}  {one_line(a)}\n       {one_line(b)}"


def as_text(result: "Result") -> str:
    lines = [repr(result).strip("<>")]
    lines += [f"Skipped {doc or result.group!r}: {reason}" for doc, reason in result.skipped]
    for name, pairs in ("Links", result.links), ("Fragments", result.fragments):
        if pairs:
            lines += ["", f"{name}:", *map(str, pairs[:SHOWN])]
        if len(pairs) > SHOWN:
            lines.append(f"and {len(pairs) - SHOWN:,} more")
    return "\n".join(lines)


def as_html(result: "Result") -> str:
    documents = result.documents[:COLUMNS]
    rows = [
        [own.sentences[row[own.name]] if own.name in row else "" for own in documents]
        for row in result.table[:ROWS]
    ]
    caption = f"{repr(result).strip('<>')}. {len(rows)} of {len(result.table):,} rows."
    page = _table(caption, [document.name for document in documents], rows)
    if result.fragments:
        rows = [[f"{f.score:.2f}", f.label, f.a.text, f.b.text] for f in result.fragments[:ROWS]]
        caption = f"{len(rows)} of {len(result.fragments):,} fragments."
        page += _table(caption, ["score", "label", "a", "b"], rows)
    # The classes keep MathJax from reading dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore">{page}</div>'


def _table(caption: str, header: list[str], rows: list[list[str]]) -> str:
    def line(tag: str, cells: list[str]) -> str:
        opening = f'<{tag} dir="auto" style="text-align: start; vertical-align: top">'
        return "<tr>" + "".join(f"{opening}{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(line("td", row) for row in rows)
    head = f"<caption>{escape(caption)}</caption><thead>{line('th', header)}</thead>"
    return f"<table>{head}<tbody>{body}</tbody></table>"
