"""Text for the eye: in a terminal, and in a notebook."""

from html import escape


def one_line(text: str) -> str:
    """Return the text on one line, without soft hyphens, and safe to print."""
    return printable_text(" ".join(text.replace("\xad", "").split()))


def printable_text(text: str) -> str:
    """Replace the line breaks and control characters that a terminal would act on."""
    return "".join(character if character.isprintable() else "\ufffd" for character in text)


def pair_text(score: float, a: str, b: str) -> str:
    """Format a score and two texts, one below the other."""
    return f"{score:5.2f}  {one_line(a)}\n       {one_line(b)}"


def html_table(caption: str, header: list[str], rows: list[list[str]]) -> str:
    """Format a table for a notebook, with all its text escaped."""

    def html_row(tag: str, cells: list[str]) -> str:
        opening = f'<{tag} dir="auto" style="text-align: start; vertical-align: top">'
        return "<tr>" + "".join(f"{opening}{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(html_row("td", row) for row in rows)
    head = f"<caption>{escape(caption)}</caption><thead>{html_row('th', header)}</thead>"
    return f"<table>{head}<tbody>{body}</tbody></table>"
