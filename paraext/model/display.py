"""Text for the eye: in a terminal."""


def one_line(text: str) -> str:
    """Return the text on one line, without soft hyphens, and safe to print."""
    return printable_text(" ".join(text.replace("\xad", "").split()))


def printable_text(text: str) -> str:
    """Replace the line breaks and control characters that a terminal would act on."""
    return "".join(character if character.isprintable() else "\ufffd" for character in text)


def pair_text(score: float, a: str, b: str) -> str:
    """Format a score and two texts, one below the other."""
    return f"{score:5.2f}  {one_line(a)}\n       {one_line(b)}"
