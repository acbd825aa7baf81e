"""Text for the eye: in a terminal, and in a notebook."""

from html import escape


def one_line(text: str) -> str:
    return printable_text(" ".join(text.replace("\xad", "").split()))


def printable_text(text: str) -> str:
    """Without the line breaks and control characters that a terminal would act on."""
    return "".join(c if c.isprintable() else "\ufffd" for c in text)


def pair_text(score: float, a: str, b: str) -> str:
    return f"{score:5.2f}  {one_line(a)}\n       {one_line(b)}"


def html_table(caption: str, header: list[str], rows: list[list[str]]) -> str:
    def line(tag: str, cells: list[str]) -> str:
        opening = f'<{tag} dir="auto" style="text-align: start; vertical-align: top">'
        return "<tr>" + "".join(f"{opening}{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(line("td", row) for row in rows)
    head = f"<caption>{escape(caption)}</caption><thead>{line('th', header)}</thead>"
    return f"<table>{head}<tbody>{body}</tbody></table>"
