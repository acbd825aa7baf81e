"""Taking many groups through the steps."""

from collections.abc import Iterable, Iterator
from functools import partial

from paraext import steps
from paraext.documents import Group
from paraext.errors import ModelError
from paraext.files import Record, digest
from paraext.results import Result
from paraext.settings import STAGES
from paraext.spool import Spool
from paraext.stages import Stages, forms
from paraext.words.hmm import WordModel
from paraext.words.training import train
from paraext.workers import Workers


class Job:
    """`trains` says that a word model is trained on all links before any fragment is cut."""

    def __init__(self, stages: Stages, workers: Workers, *, fragments: bool) -> None:
        self.stages, self.workers, self.fragments = stages, workers, fragments
        self.trains = fragments and stages.trains_on_input
        # Chosen here, so that all workers use the same rule.
        self.rule = stages.rule if fragments else None

    def header(self) -> Record:
        """How the results come about, for run.json. The models load where they will work."""
        stages, command = self.stages, "extract" if self.fragments else "align"
        settings = stages.settings.record(*STAGES[command]) | {"min_score": stages.min_score}
        copies = [stages] * (self.workers.size if self.workers.executor else 1)
        models, *others = self.workers.map(partial(Stages.load, fragments=self.fragments), copies)
        if different := [own for own in others if own != models]:
            raise ModelError(f"the workers have different models: {models} and {different[0]}")
        if self.fragments:
            settings |= {"fragments": self.rule, "coref": settings["coref"] or stages.coref}
            settings["min_fragment_score"] = stages.min_fragment_score
            given = stages.settings.train or filter(None, [stages.settings.word_model])
            if digests := " ".join(map(digest, given)):
                models["words"] = digests
        return {"command": command, "settings": settings, "models": models, "notes": stages.notes}

    def results(self, groups: Iterable[Group]) -> Iterator[Result]:
        stages = self.stages
        if not self.workers.executor:
            stages.load(sentences=False, fragments=self.fragments)
        if self.trains:
            linked = Spool(self.workers.map(partial(steps.link, stages, fragments=True), groups))
            cut = partial(steps.cut, stages, model=trained_on(linked))
            yield from Workers().map(cut, linked)
        else:
            run = partial(steps.run, stages, fragments=self.fragments)
            yield from self.workers.map(run, groups)


def trained_on(groups: Iterable[steps.Linked]) -> WordModel:
    return train(pair for linked in groups for pair in forms(linked.pairs))
