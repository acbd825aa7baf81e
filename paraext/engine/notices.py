"""What a user should hear about a group, though the work goes on."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from paraext.engine.plan import Plan, SentenceStage
from paraext.engine.sentence_steps import EncodedGroup, align_sentences
from paraext.model.documents import Document, is_foreign_group, name_order
from paraext.model.results import Alignment, Notice, SegmentSpans
from paraext.model.sentences import MOST_WORDS
from paraext.segments.copies import untranslated
from paraext.text.tokens import tokenise

FILE_NAME = re.compile(r"[^\n]{1,200}\.[A-Za-z][A-Za-z0-9]{1,5}")
UNPUNCTUATED = "text without punctuation was cut into pieces by a guess; `paraext split` shows them"
ENGLISH_ENCODER = (
    "is not English, and the default encoder knows no other language; name another with --encoder"
)
NOT_JUDGED = "is not English, so relation and meaning are null{}"
LONG_LINE = 400  # Characters.
NEARLY = 2 / 3  # Of the lowest score that counts.


def language_notices(plan: Plan, documents: list[Document]) -> list[Notice]:
    """Say what is left undone because documents are not in English."""
    if not plan.meaning:
        return []
    reason = f"its language {not_judged(plan)}"
    if is_foreign_group(documents):
        return [Notice(None, reason)]
    return sorted(Notice(document.name, reason) for document in documents if document.is_foreign)


def not_judged(plan: Plan) -> str:
    """Say what follows for a plan from text that is not English."""
    loses_fragments = plan.fragments and not plan.fragments.rule.in_any_language
    return NOT_JUDGED.format(", and no fragments are cut" if loses_fragments else "")


def warnings_for(
    plan: Plan, group: EncodedGroup, alignment: Alignment, segments: SegmentSpans | None
) -> list[Notice]:
    """Warn of documents that do not suit the plan, and say why a group has no links."""
    assert plan.sentences
    documents = sorted(group.documents, key=lambda document: name_order(document.name))
    warnings = list(_of_documents(plan, documents))
    if plan.sentences.translations:
        warnings += _of_copies(documents)
    has_segments = segments is not None and len(segments.spans) > 0
    if not (len(alignment.pairs) or has_segments):
        warnings.append(Notice(None, _why_no_links(plan.sentences, group)))
    return warnings


def _of_documents(plan: Plan, documents: list[Document]) -> Iterator[Notice]:
    assert plan.sentences
    if all(map(_is_file_name, documents)):
        yield Notice(None, "the texts are names of files; from Python, pass a pathlib.Path for one")
    needs_encoder = documents[0].vectors is None
    languages = _languages(documents)
    if len(languages) > 1 and needs_encoder and not plan.sentences.crosses_languages:
        mixed = f"its documents are in different languages ({', '.join(languages)})"
        yield Notice(None, f"{mixed}; --preset bitext aligns translations")
    uses_english_encoder = plan.uses_english_encoder(sentences=needs_encoder)
    for document in documents:
        if uses_english_encoder and document.is_foreign:
            yield Notice(document.name, f"its language {ENGLISH_ENCODER}")
        if document.unpunctuated:
            yield Notice(document.name, UNPUNCTUATED)
        long_texts = (text for text in document.sentences if len(text) > MOST_WORDS)
        if plan.fragments and any(len(tokenise(text)) > MOST_WORDS for text in long_texts):
            yield Notice(document.name, f"sentences of over {MOST_WORDS} words give no fragments")


def _of_copies(documents: list[Document]) -> Iterator[Notice]:
    for a, b in combinations(documents, 2):
        if copies := untranslated(a, b):
            first = next(sentence for sentence in a.sentences if sentence in copies)
            more = f" and {len(copies) - 1} more" if len(copies) > 1 else ""
            both = f"{a.name!r} and {b.name!r} both have {first!r:.60}{more}"
            yield Notice(None, f"{both}; untranslated text gives no segment")


def _is_file_name(document: Document) -> bool:
    return len(document.sentences) == 1 and bool(FILE_NAME.fullmatch(document.sentences[0]))


def _languages(documents: list[Document]) -> list[str]:
    return sorted(
        {document.effective_language for document in documents if document.effective_language}
    )


def _why_no_links(stage: SentenceStage, group: EncodedGroup) -> str:
    best = _best_score(stage, group)
    may_mix_languages = stage.crosses_languages or group.documents[0].vectors is not None
    cause = _cause_in_input(group.documents, may_mix_languages)
    if not cause and best is not None and best >= NEARLY * stage.min_score:
        cause = "the documents have little in common; a lower --min-score gives less sure links"
    if not cause and stage.translations:
        cause = (
            "nothing shows that the documents translate each other; --min-score 0 pairs them anyway"
        )
    cause = cause or "the documents seem to tell different stories; `paraext group` sorts a pile"
    scored = "no pair had a score" if best is None else f"the best score was {best:.2f}"
    return f"no links: {scored}, and a link needs {stage.min_score:.2f}. Likely cause: {cause}"


def _best_score(stage: SentenceStage, group: EncodedGroup) -> float | None:
    """Find the highest score of any pair, by matching again without a cut-off."""
    of_links = replace(stage, segmenter=None) if stage.matcher else stage
    alignment, _ = align_sentences(of_links.with_min_score(0.0), group)
    return float(alignment.scores.max()) if len(alignment.scores) else None


def _cause_in_input(documents: list[Document], may_mix_languages: bool) -> str | None:
    languages = _languages(documents)
    if len(languages) > 1 and not may_mix_languages:
        return f"different languages ({', '.join(languages)}); try --preset bitext"
    unsplit = [document for document in documents if len(document.sentences) == 1]
    for document in unsplit:
        if len(document.sentences[0]) > LONG_LINE:
            return (
                f"{document.name!r} is one long line, which was taken as one sentence; give it as "
                "raw text and without --lines, and check it with `paraext split`"
            )
    if len(unsplit) == len(documents):
        return (
            "each document is a single sentence; if they are the sentences of longer texts, give "
            "those of a text one name (in a table, with --lines)"
        )
    return None
