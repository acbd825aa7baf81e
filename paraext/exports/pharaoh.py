"""The word links of a run's sentence links, worked out again with the run's own aligner."""

import filecmp
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from paraext.base.devices import CPU
from paraext.encoders.hub import DEFAULT_ENCODER
from paraext.engine.analysis import linked_words
from paraext.engine.plan import WordLinking
from paraext.engine.planning import make_plan
from paraext.engine.settings import Settings
from paraext.files.reading import digest
from paraext.files.writing import check_target, drafted, replacing
from paraext.model.documents import sentences_of
from paraext.model.sentences import Pair
from paraext.runs import derived
from paraext.runs.manifest import WORD_MODEL, files_of
from paraext.runs.reader import Run
from paraext.words.links import pharaoh, token_line

OF_THE_ALIGNER = "aligner", "symmetrisation", "encoder", "train", "word_model"


def word_lines(run: Run) -> Iterator[str]:
    """A line of Pharaoh links for each link. The models are loaded before this returns."""
    words = aligner_of(run)
    return (pharaoh(links) for pairs in _pairs(run) for _, links in linked_words(words, pairs))


def aligner_of(run: Run) -> WordLinking:
    options = {name: run.manifest["settings"].get(name) for name in OF_THE_ALIGNER}
    if options["encoder"] == DEFAULT_ENCODER:  # A run records it even where nobody asked for it.
        options["encoder"] = None
    if WORD_MODEL in files_of(run.manifest):
        options |= {"train": None, "word_model": run.folder / WORD_MODEL}
    if run.manifest["settings"].get("device", CPU) != CPU and options["aligner"] == "vec":
        options["device"] = f"{CPU}:0"  # The run's torch model, without needing its GPU.
    plan = make_plan(Settings(**options), "words")
    plan.load()
    assert plan.words
    return plan.words


def write_tokens(run: Run, folder: Path) -> list[Path]:
    """The two files of tokens that the links count in."""
    paths = [folder / name for name in derived.TOKEN_FILES]
    with ExitStack() as stack:
        drafts = [stack.enter_context(drafted(path)) for path in paths]
        with drafts[0].open("wb") as first, drafts[1].open("wb") as second:
            for pair in (pair for pairs in _pairs(run) for pair in pairs):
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
                draft.replace(path)
            derived.write_digests(digests, list(map(digest, paths)))
    return paths


def _pairs(run: Run) -> Iterator[list[Pair]]:
    for result in run:
        sentences = [own for document in result.documents for own in sentences_of(document)]
        yield [(sentences[a], sentences[b]) for a, b in result.alignment.pairs.tolist()]
