"""The word links of a run's sentence links, in Pharaoh format, and the tokens that they count."""

import filecmp
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from paraext.files.reading import digest
from paraext.files.writing import check_target, draft_beside, put_in_place, replacing
from paraext.model.documents import sentences_of
from paraext.model.pharaoh import format_pharaoh, token_line
from paraext.model.results import Result
from paraext.model.sentences import Pair
from paraext.runs import derived
from paraext.runs.reader import Run
from paraext.runs.word_links import WordLinkReader


def word_lines(run: Run) -> Iterator[str]:
    """Make a line of word links for each link. Any model is loaded before this returns."""
    reader = WordLinkReader(run)
    reader.load()
    return (
        format_pharaoh(word_links)
        for result in run
        for word_links in reader(_pairs(result), [link.word_links for link in result.links])
    )


def write_tokens(run: Run, folder: Path) -> list[Path]:
    """Write the two files of tokens that the word links count in, and return their paths."""
    paths = [folder / name for name in derived.TOKEN_FILES]
    with ExitStack() as stack:
        drafts = [stack.enter_context(draft_beside(path)) for path in paths]
        with drafts[0].open("wb") as first, drafts[1].open("wb") as second:
            for pair in (pair for result in run for pair in _pairs(result)):
                for file, side in zip((first, second), pair, strict=True):
                    file.write(f"{token_line(side.words)}\n".encode())
        changed = {
            path: draft
            for path, draft in zip(paths, drafts, strict=True)
            if not (path.is_file() and filecmp.cmp(path, draft, shallow=False))
        }
        for path in changed:
            check_target(path, derived.is_token_file)
        with replacing(folder / derived.TOKEN_DIGESTS, derived.has_digests) as digests:
            for path, draft in changed.items():
                put_in_place(draft, path)
            derived.write_digests(digests, list(map(digest, paths)))
    return paths


def _pairs(result: Result) -> list[Pair]:
    sentences = [sentence for document in result.documents for sentence in sentences_of(document)]
    return [(sentences[a], sentences[b]) for a, b in result.alignment.pairs.tolist()]
