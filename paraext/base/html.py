"""Tables for a notebook."""

from collections.abc import Iterable
from html import escape


def html_table(caption: str, header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    """Format a table. The caption and the header are text, and the rows' cells are HTML."""

    def html_row(tag: str, cells: Iterable[str]) -> str:
        opening = f'<{tag} dir="auto" style="text-align: start; vertical-align: top">'
        return "<tr>" + "".join(f"{opening}{cell}</{tag}>" for cell in cells) + "</tr>"

    head = html_row("th", map(escape, header))
    body = "".join(html_row("td", row) for row in rows)
    table = f"<caption>{escape(caption)}</caption><thead>{head}</thead><tbody>{body}</tbody>"
    # The classes keep MathJax from reading dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore"><table>{table}</table></div>'
