"""The step that says of each pair how its sides relate, and where they conflict."""

from collections.abc import Sequence

from paraext.base.arrays import Floats
from paraext.conflicts.search import ConflictSearch, Findings
from paraext.engine.plan import Plan
from paraext.engine.presenting import LinkedGroup
from paraext.engine.word_steps import WordAlignment, align_words
from paraext.matching.order import DIGITS
from paraext.meaning.chances import Judges, containment_of, relations_of, with_conflicts
from paraext.meaning.relating import sentence_chances, span_chances, span_rows
from paraext.model.results import Conflict, Judgement
from paraext.model.sentences import Pair, Sentence, WordSpan
from paraext.text.wording import wording

JUST_UNDER_A_HALF = 0.5 - 10**-DIGITS


def judge_links(
    judges: Judges, words: WordAlignment, scores: Floats | None = None
) -> list[Judgement]:
    """Say how the two sentences of each pair relate. Pairs that a user brings have no `scores`."""
    by_index = {}
    if words.judged:
        findings = words.search.in_sentences
        scores = None if scores is None else scores[words.judged]
        chances = sentence_chances(judges, words.search.pairs, findings.negated_opposites, scores)
        pairs = [words.pairs[index] for index in words.judged]
        differences = [wording(a.words, b.words) for a, b in pairs]
        found = _judgements(pairs, differences, chances, findings)
        by_index = dict(zip(words.judged, found, strict=True))
    return [
        by_index.get(index) or (_evident if is_english else unjudged)(a.words, b.words)
        for index, ((a, b), is_english) in enumerate(
            zip(words.pairs, words.are_english, strict=True)
        )
    ]


def judge_spans(
    judges: Judges, search: ConflictSearch, spans: Sequence[tuple[WordSpan, WordSpan]]
) -> list[Judgement]:
    """Say how each pair of spans relates, in the search's one pair of sentences."""
    ((a, b, *_),) = search.pairs
    rows = span_rows([spans])
    differences = [wording(a.words[slice(*x)], b.words[slice(*y)]) for x, y in spans]
    chances = span_chances(judges, search.pairs, *rows)
    return _judgements([(a, b)] * len(spans), differences, chances, search.in_spans(*rows))


def judge_segments(plan: Plan, linked: LinkedGroup, of_links: list[Judgement]) -> list[Judgement]:
    """Say how the two passages of each segment relate. One that is a link is judged as that."""
    assert plan.meaning
    if linked.segments is None:
        return []
    links = linked.alignment.pairs.tolist()
    known = {
        (a, a + 1, b, b + 1): judgement for (a, b), judgement in zip(links, of_links, strict=True)
    }
    known |= {(*span[2:], *span[:2]): judgement.turned() for span, judgement in known.items()}
    spans = list(map(tuple, linked.segments.spans.tolist()))
    new = [span for span in spans if span not in known]
    texts, origins = linked.texts, linked.origins
    pairs = [
        (Sentence(" ".join(texts[span[0] : span[1]])), Sentence(" ".join(texts[span[2] : span[3]])))
        for span in new
    ]
    places = [(origins[span[0]], origins[span[2]]) for span in new]
    words = align_words(plan.without_fragments(), pairs, places, linked.foreign_documents)
    known |= zip(new, judge_links(plan.meaning.loaded, words), strict=True)
    return [known[span] for span in spans]


def unjudged(a: list[str], b: list[str]) -> Judgement:
    """Give two lists of words their wording, and claim nothing else."""
    return Judgement(None, None, round(wording(a, b), DIGITS))


def _evident(a: list[str], b: list[str]) -> Judgement:
    """Judge two lists of words that no judge has read: they are the same, empty or too long."""
    judgement = unjudged(a, b)
    if not judgement.wording:
        return Judgement(1.0, "equivalent", 0.0, ())
    return judgement if a and b else Judgement(0.0, "other", judgement.wording, ())


def _judgements(
    pairs: list[Pair], differences: list[float], chances: Floats, findings: Findings
) -> list[Judgement]:
    """Join each pair's wording, its chances of relations and its conflicts."""
    chances = with_conflicts(chances, findings.chances)
    columns = containment_of(chances).tolist(), relations_of(chances), findings.conflicts
    judgements = []
    for (a, b), difference, meaning, relation, found in zip(
        pairs, differences, *columns, strict=True
    ):
        if not difference:
            meaning, relation, found = 1.0, "equivalent", []
        if relation == "other":
            meaning = min(meaning, JUST_UNDER_A_HALF)
        conflicts = tuple(Conflict(kind, a.offsets(*x), b.offsets(*y)) for kind, x, y in found)
        judgements.append(
            Judgement(round(meaning, DIGITS), relation, round(difference, DIGITS), conflicts)
        )
    return judgements
