"""Taking many groups through the steps."""

from collections.abc import Iterable, Iterator

from paraext import steps
from paraext.documents import Group
from paraext.files import Record
from paraext.results import Result
from paraext.settings import STAGES
from paraext.spool import Spool
from paraext.stages import Stages, forms
from paraext.words.hmm import WordModel
from paraext.words.training import train


class Job:
    """`trained` is the word model, once the job has trained one on its own links."""

    def __init__(self, stages: Stages, *, fragments: bool) -> None:
        self.stages, self.fragments = stages, fragments
        self.trained: WordModel | None = None

    def header(self) -> Record:
        """How the results come about, for run.json."""
        stages, command = self.stages, "extract" if self.fragments else "align"
        settings = stages.settings.record(*STAGES[command]) | {"min_score": stages.min_score}
        if self.fragments:
            settings |= {"fragments": stages.rule, "coref": settings["coref"] or stages.coref}
            settings["min_fragment_score"] = stages.min_fragment_score
        models = stages.load(fragments=self.fragments)
        return {"command": command, "settings": settings, "models": models, "notes": stages.notes}

    def results(self, groups: Iterable[Group]) -> Iterator[Result]:
        self.stages.load(sentences=False, fragments=self.fragments)
        linked: Iterable[steps.Linked]
        linked = (steps.link(self.stages, group, fragments=self.fragments) for group in groups)
        if self.fragments and self.stages.trains_on_input:
            linked = Spool(linked)
            self.trained = train(pair for own in linked for pair in forms(own.pairs))
        for own in linked:
            yield steps.cut(self.stages, own, self.trained)
