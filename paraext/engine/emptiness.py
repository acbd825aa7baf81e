"""Why a group has no links, and what to try."""

from paraext.model.documents import Document

LONG_LINE = 400  # Characters.
NEARLY = 2 / 3  # Of the lowest score that counts.
ALONE = (
    "the group has fewer than two documents with text; name all tellings of a story in one "
    "command, or give them one folder or `group`"
)


def explained(documents: list[Document], best: float | None, lowest: float, crosses: bool) -> str:
    """`best` is the highest score of any pair. `crosses` says that languages may differ."""
    found = "no pair had a score" if best is None else f"the best score was {best:.2f}"
    near = best is not None and best >= NEARLY * lowest
    cause = _cause(documents, crosses) or (
        "the documents have little in common; a lower --min-score gives less sure links"
        if near
        else "the documents seem to tell different stories; `paraext group` sorts a pile"
    )
    return f"no links: {found}, and a link needs {lowest:.2f}. Likely cause: {cause}"


def _cause(documents: list[Document], crosses: bool) -> str | None:
    single = [own for own in documents if len(own.sentences) == 1]
    languages = sorted({own.spoken for own in documents if own.spoken})
    if len(languages) > 1 and not crosses:
        return f"different languages ({', '.join(languages)}); try --preset bitext"
    if long := [own.name for own in single if len(own.sentences[0]) > LONG_LINE]:
        return (
            f"{long[0]!r} is one long line, which was taken as one sentence; give it as raw text "
            "and without --lines, and check it with `paraext split`"
        )
    if len(single) == len(documents):
        return (
            "each document is a single sentence; if they are the sentences of longer texts, give "
            "those of a text one name (in a table, with --lines)"
        )
    return None
