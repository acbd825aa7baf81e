"""The word links of a run's sentence links, worked out again with the run's own aligner."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from paraext.runs.reader import Run
from paraext.runs.records import WORD_MODEL
from paraext.sentences import Sentence
from paraext.settings import Settings
from paraext.stages import Stages
from paraext.words.links import pharaoh, token_line

OF_THE_ALIGNER = "aligner", "symmetrisation", "encoder", "train", "word_model"


def word_lines(run: Run) -> Iterator[tuple[str, str, str]]:
    """For each link, the tokens of its two sentences and their Pharaoh links."""
    options = {name: run.manifest["settings"].get(name) for name in OF_THE_ALIGNER}
    if (run.folder / WORD_MODEL).exists():
        options["word_model"] = run.folder / WORD_MODEL
    stages = Stages(Settings(**options))
    texts = groupby(run.records("sentences"), itemgetter("group"))
    for group, links in groupby(run.records("links"), itemgetter("group")):
        own = next(records for name, records in texts if name == group)
        sentences = {(r["doc"], r["sentence"]): Sentence(r["text"], r.get("tokens")) for r in own}
        places = ([(link[side]["doc"], link[side]["sentence"]) for side in "ab"] for link in links)
        pairs = [(sentences[a], sentences[b]) for a, b in places]
        for (a, b), found in zip(pairs, stages.link_words(pairs), strict=True):
            yield token_line(a.words), token_line(b.words), pharaoh(found)
