"""The word links of a finished run."""

from collections.abc import Sequence
from functools import cached_property

from paraext.base.devices import CPU
from paraext.encoders.hub import DEFAULT_ENCODER
from paraext.engine.plan import WordStage
from paraext.engine.planning import make_plan
from paraext.engine.settings import Settings
from paraext.engine.word_steps import IndexPairs, link_words
from paraext.model.pharaoh import read_pharaoh
from paraext.model.sentences import Pair
from paraext.runs.manifest import WORD_MODEL, files_of
from paraext.runs.reader import Run

ALIGNER_OPTIONS = "aligner", "symmetrisation", "encoder", "train", "word_model"


class WordLinkReader:
    """Gives the word links that a run stored, and links words anew only where it stored none.

    That is after a plain `align`, before format 3, and for a link that a reviewer has added.
    """

    def __init__(self, run: Run) -> None:
        self._run = run

    def __call__(self, pairs: Sequence[Pair], stored: Sequence[str | None]) -> list[IndexPairs]:
        """Return the word links of each pair of sentences, given what its link has stored."""
        missing = [pair for pair, line in zip(pairs, stored, strict=True) if line is None]
        linked = link_words(self._stage, missing) if missing else iter(())
        new = (links.pairs.tolist() for _, links in linked)
        return [next(new) if line is None else read_pharaoh(line) for line in stored]

    def load(self) -> None:
        """Load the aligner now if any link will need it, so that an error comes before output."""
        if any(link.get("word_links") is None for link in self._run.records("links")):
            _ = self._stage

    @cached_property
    def _stage(self) -> WordStage:
        run, settings = self._run, self._run.manifest["settings"]
        options = {name: settings.get(name) for name in ALIGNER_OPTIONS}
        if options["encoder"] == DEFAULT_ENCODER:  # It is recorded even where nobody asked for it.
            options["encoder"] = None
        if WORD_MODEL in files_of(run.manifest):
            options |= {"train": None, "word_model": run.folder / WORD_MODEL}
        if settings.get("device", CPU) != CPU and options["aligner"] == "vec":
            options["device"] = f"{CPU}:0"  # The run's torch model, without needing its GPU.
        plan = make_plan(Settings(**options), "words")
        plan.load()
        assert plan.words
        return plan.words
